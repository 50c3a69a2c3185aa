import { setTimeout as sleep } from 'node:timers/promises';
import { isAncestor } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';
import { isAlive } from '../system/strays.ts';
import { absorbTickets } from './absorb-tickets.ts';
import { commitOfJob, jobNames, readJob, removeJob, type Job } from './jobs.ts';
import { Lane } from './lanes.ts';
import { runJob, type ActiveJob, type Workshop } from './run-job.ts';

const POLL_MS = 50;
const PARALLEL_REVIEWS = 3;
/** Commits that come closer together than this are a burst, and only its last is worth starting on. */
const BURST_GAP_MS = 1000;

/** Works until the queue is empty; false if a job could not even record its failure and was left there. */
export async function drainQueue(
  repository: Repository,
  onError: (error: unknown) => void,
): Promise<boolean> {
  const active = new Map<string, ActiveJob>();
  const stuck = new Set<string>();
  const lastCommitAt = new Map<string | null, number>();
  const isAwaited = ({ job }: ActiveJob): boolean =>
    [...active.values()].some(
      ({ job: { commit, waiter } }) => commit === job.commit && waiter && isAlive(waiter),
    );

  const order = { isUrgent: isAwaited, areTwins };
  const workshop: Workshop = {
    repository,
    onError,
    isAwaited,
    tests: new Lane({ ...order, fits: (_job, running) => running.length === 0 }),
    // A branch's reviews go one by one, since each may become the base of the next.
    reviews: new Lane({
      ...order,
      fits: (entry, running) =>
        running.length < PARALLEL_REVIEWS &&
        !running.some((other) => areTwins(other, entry) || onOneBranch(other.job, entry.job)),
    }),
    cancelReviews: (commit) => {
      for (const { job, review } of active.values())
        if (job.commit === commit && job.only !== 'review') review.abort();
    },
  };

  function supersede(older: ActiveJob, newer: Job): void {
    if (
      !onOneBranch(older.job, newer) ||
      older.job.commit === newer.commit ||
      older.job.queuedAt > newer.queuedAt
    )
      return;
    if (isAwaited(older)) return;
    older.tests.abort();
    if (!workshop.reviews.isRunning(older) || !isAncestor(repository, older.job.commit, newer.commit))
      older.review.abort();
  }

  function admit(name: string, job: Job): ActiveJob {
    const isBurst =
      job.trigger === 'commit' && job.queuedAt - (lastCommitAt.get(job.branch) ?? 0) < BURST_GAP_MS;
    if (job.trigger === 'commit') lastCommitAt.set(job.branch, job.queuedAt);
    const notBefore = isBurst ? Math.min(job.queuedAt, Date.now()) + BURST_GAP_MS : 0;
    const entry = { name, job, notBefore, tests: new AbortController(), review: new AbortController() };
    active.set(name, entry);
    return entry;
  }

  async function work(entry: ActiveJob): Promise<void> {
    try {
      await runJob(workshop, entry);
      removeJob(repository, entry.name);
    } catch (error) {
      onError(error);
      stuck.add(entry.name);
    }
    active.delete(entry.name);
  }

  const tasks = new Set<Promise<void>>();
  let hasLeftTickets = false;
  for (;;) {
    try {
      if (!hasLeftTickets) absorbTickets(repository);
    } catch (error) {
      onError(error);
      hasLeftTickets = true;
    }
    const arrivals = jobNames(repository)
      .filter((name) => !active.has(name) && !stuck.has(name))
      .map((name) => ({ name, job: readJob(repository, name) ?? salvage(name) }))
      .sort((a, b) => a.job.queuedAt - b.job.queuedAt)
      .map(({ name, job }) => admit(name, job));
    for (const { job } of arrivals.filter((entry) => entry.job.trigger === 'commit')) {
      for (const older of active.values()) supersede(older, job);
    }
    for (const entry of arrivals) {
      const task = work(entry).finally(() => tasks.delete(task));
      tasks.add(task);
    }
    if (tasks.size === 0) return stuck.size === 0 && !hasLeftTickets;
    await sleep(POLL_MS);
  }
}

const areTwins = (a: ActiveJob, b: ActiveJob): boolean => a.job.commit === b.job.commit;

const onOneBranch = (a: Job, b: Job): boolean =>
  a.branch === b.branch && (a.branch !== null || (a.worktree !== null && a.worktree === b.worktree));

/** A damaged job's name still says which commit was asked for. */
const salvage = (name: string): Job => ({
  commit: commitOfJob(name),
  trigger: 'request',
  branch: null,
  worktree: null,
  path: process.env.PATH ?? '',
  queuedAt: Date.now(),
});
