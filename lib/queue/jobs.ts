import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { validate, type Job } from '../model/generated/job.js';
import { listIfPresent, readJsonOrNull } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { jobsDir } from './layout.ts';

export type { Job };

/** Each job is a file, `<commit>.<unique>.json`, that stays until its work is done. */
export const jobNames = (repository: Repository): string[] =>
  listIfPresent(jobsDir(repository)).filter((name) => name.endsWith('.json'));

export const commitOfJob = (name: string): string => name.slice(0, name.indexOf('.'));

export const readJob = (repository: Repository, name: string): Job | null =>
  readJsonOrNull(join(jobsDir(repository), name), validate);

export function removeJob(repository: Repository, name: string): void {
  rmSync(join(jobsDir(repository), name), { force: true });
}
