import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { enqueueJob } from './enqueue.ts';
import { ticketsDir } from './layout.ts';

/** Turns each waiting ticket into a job, and only then removes it. */
export function absorbTickets(repository: Repository): void {
  for (const name of listIfPresent(ticketsDir(repository))) {
    const [commit = ''] = name.split('.', 1);
    enqueueJob(repository, {
      commit,
      trigger: 'commit',
      branch: null,
      worktree: null,
      path: process.env.PATH ?? '',
      queuedAt: Date.now(),
    });
    rmSync(join(ticketsDir(repository), name));
  }
}
