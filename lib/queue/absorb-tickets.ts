import { writeRecord } from '../evidence/write-records.ts';
import { readEvidence } from '../evidence/read-records.ts';
import { buildersInEnvironment } from '../model/builders.ts';
import type { Repository } from '../system/repository.ts';
import { enqueueJob } from './enqueue.ts';
import { readTickets, removeTicket } from './tickets.ts';

/** Turns each waiting ticket into an origin record and a job, and only then removes it. */
export function absorbTickets(repository: Repository): void {
  for (const ticket of readTickets(repository)) {
    const { commit, fields, writtenAt } = ticket;
    if (!ticket.isWhole && Math.abs(Date.now() - writtenAt) < 1000) continue;
    if (!readEvidence(repository, commit).origin) {
      const builders = buildersInEnvironment(fields);
      const runnable = ticket.event !== 'post-applypatch';
      writeRecord(repository, { version: 1, kind: 'origin', commit, builders, assumed: [], runnable });
    }
    enqueueJob(repository, {
      commit,
      trigger: 'commit',
      branch: /^refs\/heads\/(.+)/.exec(fields.ref ?? '')?.[1] ?? null,
      worktree: fields.worktree ?? null,
      path: fields.PATH ?? process.env.PATH ?? '',
      queuedAt: writtenAt,
    });
    removeTicket(repository, ticket);
  }
}
