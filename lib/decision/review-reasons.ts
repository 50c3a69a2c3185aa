import type { Reason } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { Finding, ReviewRecord } from '../model/records.ts';
import { firstFew, plural, shortId } from '../model/wording.ts';
import type { Coverage } from './coverage.ts';
import { missingEvidence, remedyFor, stepFor } from './next-steps.ts';
import { fixStep } from './test-reasons.ts';

/** Why an uncovered commit is not covered. */
export function reviewReason(
  landing: Landing,
  head: RangeCommit,
  { rejection, gap }: Coverage,
  testsFailed: boolean,
): Reason {
  if (rejection) return rejected(landing, rejection);
  const common = { blame: 'no_answer', half: 'review' } as const;
  const { reviewFailure, reviews } = head.evidence;
  if (testsFailed) {
    return {
      ...common,
      code: 'review_missing',
      message: 'Not reviewed: a test failure cancels the review.',
      next: fixStep(landing),
    };
  }
  if (reviewFailure && !landing.inProgress.review) {
    const { code, message, next = stepFor(landing, 'run') } = reviewFailure;
    return { ...common, code, message, next: remedyFor(landing, code) ?? next };
  }
  const scope = `No ACCEPT covers ${plural(gap.commits.length, 'commit')}${gap.base ? ` since ${shortId(gap.base.id)}` : ''}`;
  const unfit = reviews.findLast(({ verdict }) => verdict === 'ACCEPT');
  return missingEvidence(landing, 'review', unfit ? `${scope} (${whyUnfit(unfit, gap)})` : scope);
}

function whyUnfit({ base, reviewer, reusedFrom }: ReviewRecord, gap: Coverage['gap']): string {
  if (base !== (gap.base?.id ?? null)) return `the one from ${reviewer} was made against another base`;
  return reusedFrom && !gap.builders.includes(reviewer)
    ? 'the policy does not allow a reused one'
    : `${reviewer} gave one, but also built part of the change`;
}

function rejected(landing: Landing, { reviewer, summary, findings, commit }: ReviewRecord): Reason {
  const earlier = commit === landing.commit ? '' : ` of ${shortId(commit)}, which has the same files`;
  const serious = findings.filter(({ severity }) => severity !== 'minor');
  return {
    code: 'review_rejected',
    blame: 'bad',
    half: 'review',
    message: `${reviewer} requires changes${earlier}: ${summary}`,
    details: firstFew((serious.length > 0 ? serious : findings).map(describeFinding), 20),
    next: `fix the findings and commit again; all of them are in ${stepFor(landing, 'show')}`,
  };
}

export const describeFinding = ({ severity, file, line, message }: Finding): string =>
  `${severity}${file ? ` ${file}${line ? `:${line}` : ''}` : ''}: ${message}`;
