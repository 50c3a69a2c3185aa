import { join } from 'node:path';
import type { Repository } from '../system/repository.ts';

export type Half = 'tests' | 'review';

const inQueue = ({ gateDir }: Repository, ...parts: string[]): string => join(gateDir, 'queue', ...parts);

/** What hooks saw happen. The worker turns tickets into origin records and jobs. */
export const ticketsDir = (repository: Repository): string => inQueue(repository, 'tickets');

export const jobsDir = (repository: Repository): string => inQueue(repository, 'jobs');

export const progressDir = (repository: Repository): string => inQueue(repository, 'progress');

export const workerLock = (repository: Repository): string => inQueue(repository, 'worker');

/** Holds the worker's process id while it promises to look at the queue again. */
export const workerPidFile = (repository: Repository): string => inQueue(repository, 'worker.pid');

export const workerLog = (repository: Repository): string => inQueue(repository, 'worker.log');
