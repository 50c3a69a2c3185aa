import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';
import type { Job } from './jobs.ts';
import { jobsDir } from './layout.ts';

export function enqueueJob(repository: Repository, job: Job): void {
  writeJson(join(jobsDir(repository), `${job.commit}.${randomUUID()}.json`), job);
}
