import { rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pruneEvidence } from '../evidence/prune.ts';
import { listIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { jobsDir, workerLog } from './layout.ts';

const MAX_WORKER_LOG_BYTES = 2 ** 20;
const MAX_WRITE_MS = 60_000;

/** Bounds the gate's use of the disk. It runs when the queue is empty, so it delays no one's evidence. */
export function tidy(repository: Repository): void {
  const log = workerLog(repository);
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > MAX_WORKER_LOG_BYTES) truncateSync(log);
  // A kill during an atomic write leaves its temporary file, which may hold the asker's environment.
  for (const name of listIfPresent(jobsDir(repository)).filter((entry) => !entry.endsWith('.json'))) {
    const path = join(jobsDir(repository), name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > MAX_WRITE_MS) rmSync(path, { force: true });
  }
  pruneEvidence(repository);
}
