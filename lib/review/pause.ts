import type { Policy } from '../model/policy.ts';
import type { ReviewRecord } from '../model/records.ts';
import { plural } from '../model/wording.ts';
import type { Repository } from '../system/repository.ts';
import { addToLedger, reviewsSinceResumption } from './spend.ts';
import { clearState, readState, writeState } from './state.ts';

const MAX_REJECTIONS_IN_A_ROW = 5;

/** No branch can have this name. */
const DETACHED = '';

/** Why reviews wait for a person, as a sentence; null if they do not. */
export function pauseReason(repository: Repository, policy: Policy, branch: string | null): string | null {
  const inARow = readState(repository, 'rounds', branch ?? DETACHED)?.inARow ?? 0;
  if (inARow >= MAX_REJECTIONS_IN_A_ROW) {
    return `Reviews are paused after ${inARow} rejections in a row on ${branch ?? 'a detached HEAD'}.`;
  }
  const { reviews, resumed } = reviewsSinceResumption(repository);
  const { dailyLimit } = policy.review;
  // With a limit of 0, a person allows one review at a time.
  const allowance = resumed ? Math.max(dailyLimit, 1) : dailyLimit;
  return reviews >= allowance
    ? `Reviews are paused at today's limit of ${plural(dailyLimit, 'review')} (review.daily_limit).`
    : null;
}

/** Allows five more rounds on the branch, and the daily limit once more. */
export function resumeReviews(repository: Repository, branch: string | null): void {
  const rounds = readState(repository, 'rounds', branch ?? DETACHED);
  if (rounds) writeState(repository, branch ?? DETACHED, { ...rounds, inARow: 0 });
  addToLedger(repository, { kind: 'resumption' });
}

export function countRound(
  repository: Repository,
  branch: string | null,
  { verdict, tree }: ReviewRecord,
): void {
  const key = branch ?? DETACHED;
  if (verdict === 'ACCEPT') return clearState(repository, 'rounds', key);
  const inARow = (readState(repository, 'rounds', key)?.inARow ?? 0) + 1;
  writeState(repository, key, { kind: 'rounds', inARow, lastTree: tree });
}

/** The tree that was rejected last, unless an ACCEPT has followed. */
export const lastRejectedTree = (repository: Repository, branch: string | null): string | null =>
  readState(repository, 'rounds', branch ?? DETACHED)?.lastTree ?? null;
