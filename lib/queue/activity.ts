import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Landing } from '../model/landing.ts';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { commitOfJob, jobNames } from './jobs.ts';
import { progressDir, workerLock, type Half } from './layout.ts';
import { hasTickets, ticketedCommits } from './tickets.ts';

export const hasWork = (repository: Repository): boolean =>
  hasTickets(repository) || jobNames(repository).length > 0;

/** When the worker last refreshed its lock; undefined if no one holds it. */
export const lastHeartbeat = (repository: Repository): number | undefined =>
  statSync(`${workerLock(repository)}.lock`, { throwIfNoEntry: false })?.mtimeMs;

/** Tickets are read first: one is removed only after its job is written, so no commit slips between the two. */
export const queuedCommits = (repository: Repository): Set<string> =>
  new Set([...ticketedCommits(repository), ...jobNames(repository).map(commitOfJob)]);

/** For the decision, which words evidence that is on its way differently from evidence that nobody asked for. */
export function inProgressNow(repository: Repository): (commit: string) => Landing['inProgress'] {
  const queued = queuedCommits(repository);
  return (commit) => ({ tests: queued.has(commit), review: queued.has(commit) });
}

const progressFile = (repository: Repository, commit: string, half: Half): string =>
  join(progressDir(repository), `${commit}.${half}`);

export const readProgress = (repository: Repository, commit: string, half: Half): string | null =>
  readIfPresent(progressFile(repository, commit, half))?.toString() || null;

export function writeProgress(repository: Repository, commit: string, half: Half, text: string): void {
  try {
    makePrivateDir(progressDir(repository));
    writeFileSync(progressFile(repository, commit, half), text);
  } catch {
    // Progress is only for show, and is reported from timers that nothing could catch a failure in.
  }
}

export function clearProgress(repository: Repository, commit: string, half: Half): void {
  rmSync(progressFile(repository, commit, half), { force: true });
}
