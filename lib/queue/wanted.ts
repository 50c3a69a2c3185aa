import { outcomeOf } from '../decision/receipts.ts';
import type { Judgement } from '../landing/judge.ts';
import type { Decision } from '../model/decision.ts';
import type { Job } from './jobs.ts';

type Ask = Pick<Job, 'trigger' | 'only'>;

/** These spent nothing, and may have passed: a new day has begun, or an engine was installed. */
const ASKED_NO_ENGINE = ['review_paused', 'review_no_engine'];

/** What gave no answer is tried again only by `run`. */
export function wantsTests({ needs }: Decision, { trigger, only }: Ask): boolean {
  return (
    only !== 'review' && (needs.comparison || needs.suites.some(({ tried }) => !tried || trigger === 'run'))
  );
}

export function wantsReview({ landing, decision }: Judgement, { trigger, only }: Ask): boolean {
  const need = decision.needs.review;
  const isRetryFree = ASKED_NO_ENGINE.includes(landing.range[0]?.evidence.reviewFailure?.code ?? '');
  if (!need || only === 'tests' || (need.tried && !isRetryFree && trigger !== 'run')) return false;
  if (trigger === 'commit' && landing.policy.policy?.review.when === 'push') return false;
  return only === 'review' || !decision.receipts.some((receipt) => outcomeOf(receipt) === 'bad');
}

export const hasDamage = ({ reasons }: Decision): boolean =>
  reasons.some(({ code }) => code === 'record_unreadable');

/** A commit that is queued may only look foreign, as its ticket may not have been read yet. */
const needsRun = ({ foreign, inProgress }: Judgement['landing']): boolean =>
  foreign.length > 0 && !inProgress.tests;

export function wantsWork(judgement: Judgement, ask: Ask): boolean {
  if (hasDamage(judgement.decision)) return true;
  if (ask.trigger !== 'run' && needsRun(judgement.landing)) return false;
  return wantsTests(judgement.decision, ask) || wantsReview(judgement, ask);
}
