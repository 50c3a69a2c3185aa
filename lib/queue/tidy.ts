import { statSync, truncateSync } from 'node:fs';
import { pruneEvidence } from '../evidence/prune.ts';
import type { Repository } from '../system/repository.ts';
import { workerLog } from './layout.ts';

const MAX_WORKER_LOG_BYTES = 2 ** 20;

/** Bounds the gate's use of the disk. It runs when the queue is empty, so it delays no one's evidence. */
export function tidy(repository: Repository): void {
  const log = workerLog(repository);
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > MAX_WORKER_LOG_BYTES) truncateSync(log);
  pruneEvidence(repository);
}
