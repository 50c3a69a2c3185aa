import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { outcomeOf } from '../decision/receipts.ts';
import { writeRecord } from '../evidence/write-records.ts';
import { judge, type Judgement } from '../landing/judge.ts';
import { policyWorktree } from '../landing/policy-files.ts';
import { shortId } from '../model/wording.ts';
import { produceReview } from '../review/produce-review.ts';
import { produceTests, recordUnanswered } from '../suites/produce-tests.ts';
import { messageOf } from '../system/errors.ts';
import { gitOrNull, gitResult } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { clearProgress, writeProgress } from './activity.ts';
import { askerEnvironment } from './asker-environment.ts';
import { enqueueJob } from './enqueue.ts';
import type { Job } from './jobs.ts';
import type { Lane } from './lanes.ts';
import type { Half } from './layout.ts';
import { recordUnseenOrigins } from './record-origins.ts';
import { markRunnable, withdrawDamaged } from './repair.ts';
import { wantsReview, wantsTests } from './wanted.ts';

export interface ActiveJob extends Record<Half, AbortController> {
  name: string;
  job: Job;
  /** Unless someone waits for it, the job holds back until this time. */
  notBefore: number;
}

/** What the jobs of one worker share. */
export interface Workshop {
  repository: Repository;
  tests: Lane<ActiveJob>;
  reviews: Lane<ActiveJob>;
  isAwaited: (entry: ActiveJob) => boolean;
  cancelReviews: (commit: string) => void;
  onError: (error: unknown) => void;
}

/** Makes the evidence that the decision says a commit lacks, tests and review side by side. */
export async function runJob(workshop: Workshop, entry: ActiveJob): Promise<void> {
  const { job } = entry;
  if (job.exports) enqueueJob(workshop.repository, { ...job, exports: undefined }, entry.name);
  const isCancelled = (): boolean => entry.tests.signal.aborted && entry.review.signal.aborted;
  while (Date.now() < entry.notBefore && !isCancelled() && !workshop.isAwaited(entry)) await sleep(25);
  if (isCancelled()) return;

  const env = await askerEnvironment(job);
  const repository = {
    ...workshop.repository,
    worktree: job.worktree && existsSync(job.worktree) ? job.worktree : null,
  };
  const rejudge = (): Promise<Judgement> =>
    judge(repository, { commit: job.commit, into: job.into }, { withPaths: true });
  const first = await firstJudgement(repository, job, rejudge);
  if (!first || first.landing.foreign.length > 0) return;

  const common = {
    repository,
    env,
    explicit: job.trigger === 'run',
    worktree: repository.worktree ?? policyWorktree(repository),
  };
  const progressOf = (half: Half) => (text: string) => writeProgress(repository, job.commit, half, text);

  async function tests(hasWaited: boolean): Promise<void> {
    const { signal } = entry.tests;
    const judgement = hasWaited ? await rejudge() : first;
    if (!judgement || !wantsTests(judgement.decision, job)) return;
    await produceTests(judgement, {
      ...common,
      signal,
      rejudge,
      onProgress: progressOf('tests'),
      onReceipt: (receipt) => outcomeOf(receipt) === 'bad' && workshop.cancelReviews(job.commit),
    });
  }

  async function review(hasWaited: boolean): Promise<void> {
    const basesTried = new Set<string | undefined>();
    // Reusing earlier ACCEPTs can move the base nearer, which leaves a smaller review to do.
    for (let judgement = hasWaited ? await rejudge() : first; judgement; judgement = await rejudge()) {
      const { landing, decision } = judgement;
      const [need, { policy }] = [decision.needs.review, landing.policy];
      if (!need || !policy || !wantsReview(judgement, job) || basesTried.has(need.base?.id)) return;
      basesTried.add(need.base?.id);
      const request = { landing, policy, need, surface: decision.surface, branch: job.branch };
      await produceReview({
        ...common,
        ...request,
        worktree: policyWorktree(repository),
        signal: entry.review.signal,
        onProgress: progressOf('review'),
      });
    }
  }

  /** A fault of the gate's own is stored as "no answer", so that it is seen and not retried for ever. */
  async function guarded(
    half: Half,
    lane: Lane<ActiveJob>,
    work: (hasWaited: boolean) => Promise<void>,
  ): Promise<void> {
    const { signal } = entry[half];
    const onQueued = (ahead: ActiveJob[]): void => {
      if (ahead.some((other) => other.job.commit === job.commit)) return;
      const names = ahead.map(({ job: { branch, commit } }) =>
        branch && branch !== job.branch ? branch : shortId(commit),
      );
      progressOf(half)(`queued behind ${names.join(', ')}`);
    };
    await lane.run(entry, { signal, onQueued }, async (hasWaited) => {
      try {
        if (signal.aborted || (hasWaited && isAbandoned(workshop, entry))) return;
        await work(hasWaited);
      } catch (error) {
        if (signal.aborted) return;
        workshop.onError(error);
        const message = `The gate could not finish the ${half}: ${messageOf(error)}`;
        if (half === 'tests')
          recordUnanswered(repository, await rejudge(), {
            code: 'gate_error',
            outcome: 'no_answer',
            message,
          });
        else
          writeRecord(repository, {
            version: 1,
            kind: 'review-failure',
            commit: job.commit,
            code: 'gate_error',
            message,
            at: new Date().toISOString(),
          });
      } finally {
        clearProgress(repository, job.commit, half);
      }
    });
  }

  const results = await Promise.allSettled([
    wantsTests(first.decision, job) && guarded('tests', workshop.tests, tests),
    wantsReview(first, job) && guarded('review', workshop.reviews, review),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** Its branch was deleted or reset while it stood in line, and nobody has asked for it. */
const isAbandoned = ({ repository, isAwaited }: Workshop, entry: ActiveJob): boolean =>
  entry.job.trigger === 'commit' &&
  entry.job.branch !== null &&
  !isAwaited(entry) &&
  !gitOrNull(repository, ['for-each-ref', '--count=1', '--contains', entry.job.commit, 'refs/heads']);

/** null if the commit has been pruned since it was queued. */
async function firstJudgement(
  repository: Repository,
  job: Job,
  rejudge: () => Promise<Judgement>,
): Promise<Judgement | null> {
  let judgement: Judgement;
  try {
    judgement = await rejudge();
  } catch (error) {
    if (gitResult(repository, ['cat-file', '-e', job.commit], { allowExit: [1, 128] }).exitCode !== 0)
      return null;
    throw error;
  }
  if (recordUnseenOrigins(repository, judgement.landing)) judgement = await rejudge();
  const hasRepaired = withdrawDamaged(repository, judgement.landing);
  const hasMarked = job.trigger === 'run' && markRunnable(repository, judgement.landing);
  return hasRepaired || hasMarked ? rejudge() : judgement;
}
