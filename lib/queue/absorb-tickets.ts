import { delimiter, dirname } from 'node:path';
import which from 'which';
import { writeRecord } from '../evidence/write-records.ts';
import type { Repository } from '../system/repository.ts';
import { enqueueJob } from './enqueue.ts';
import { branchAt } from './follow.ts';
import type { Job } from './jobs.ts';
import { pruneSourceNotes } from './source-notes.ts';
import { readBatch } from './ticket-batch.ts';
import { readTickets, removeTicket, type Ticket } from './tickets.ts';

/** How long a hook may take to finish a ticket, or to follow an amend's ticket with its note. */
const HOOK_GRACE_MS = 1000;
/** The worker's lock goes stale if it is kept from its timers for long. */
const MAX_BATCH_MS = 1500;

/** Turns each waiting ticket into origin records and a job, and only then removes it. */
export function absorbTickets(repository: Repository): void {
  const tickets = readTickets(repository).filter((ticket) => ticket.isWhole || !isFresh(ticket));
  if (tickets.length === 0) return;
  const deadline = Date.now() + MAX_BATCH_MS;
  const { originsOf, isInReflog } = readBatch(repository, tickets);
  for (const ticket of tickets) {
    // With no reflog, only post-rewrite tells an amend from a commit, and it fires after post-commit.
    if (ticket.event === 'post-commit' && isFresh(ticket) && !isInReflog(ticket)) break;
    for (const origin of originsOf(ticket)) {
      writeRecord(repository, origin);
      if (Date.now() > deadline && origin.commit !== ticket.commit) return;
    }
    if (!ticket.fields.superseded) enqueueJob(repository, jobFor(repository, ticket));
    removeTicket(repository, ticket);
    if (Date.now() > deadline) return;
  }
  pruneSourceNotes(repository);
}

function jobFor(repository: Repository, { commit, event, fields, writtenAt }: Ticket): Job {
  const branch = /^refs\/heads\/(.+)/.exec(fields.ref ?? '')?.[1] ?? null;
  const path = fields.PATH ?? process.env.PATH ?? '';
  return {
    commit,
    trigger: 'commit',
    // A rebase with the apply backend returns to its branch only after post-rewrite.
    branch: branch ?? (event === 'post-rewrite' ? branchAt(repository, commit) : null),
    worktree: fields.worktree || null,
    // The hook may have found no Node at all.
    path: which.sync('node', { path, nothrow: true }) ? path : path + delimiter + dirname(process.execPath),
    exports: fields.exports,
    queuedAt: writtenAt,
  };
}

const isFresh = ({ writtenAt }: Ticket): boolean => Math.abs(Date.now() - writtenAt) < HOOK_GRACE_MS;
