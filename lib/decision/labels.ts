import type { Decision, Link } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import { POLICY_FILE, type Policy } from '../model/policy.ts';
import type { Receipt } from '../model/records.ts';
import { shortId } from '../model/wording.ts';
import { approveStep } from './next-steps.ts';

/** Everything that makes a decision weaker or other than the default, so that none of it is silent. */
export function labelsOf(landing: Landing, policy: Policy, decision: Omit<Decision, 'labels'>): string[] {
  const { mode } = policy.review;
  const { edit, source } = landing.policy;
  const labels = [
    mode === 'off' && 'review: off, so no engine read this change',
    mode === 'same-engine' && 'review: same-engine, so the builder may have reviewed its own work',
    mode !== 'off' && !decision.surface.reviewRequired && 'no review: a rule excuses every changed path',
    edit?.approval && `judged by this commit's edit of ${POLICY_FILE}, approved by ${edit.approval.by}`,
    edit &&
      !edit.approval &&
      decision.outcome !== 'allow' &&
      `this commit's edit of ${POLICY_FILE} is not yet in force; the one on ${source} holds until the edit lands or a person runs ${approveStep(landing)}`,
    ...decision.receipts.flatMap(receiptLabels),
    ...decision.omissions.map(
      ({ kind, suite, approvedBy }) =>
        kind === 'required_suite_not_started' &&
        approvedBy &&
        `${suite}: never started, allowed by ${approvedBy}`,
    ),
    ...(decision.chain ?? []).filter(({ kind }) => kind !== 'review').map(describeLink),
  ];
  return labels.filter((label) => typeof label === 'string');
}

function receiptLabels({ suite, evidence, comparison }: Receipt): (string | false)[] {
  return [
    evidence === 'exit-code' && `${suite}: exit-code only, uncounted`,
    (evidence === 'junit' || evidence === 'tap') &&
      `${suite}: weaker evidence (${evidence}), which cannot show tests that were left out`,
    comparison?.note !== undefined && `${suite}: no baseline (${comparison.note})`,
  ];
}

export function describeLink({ head, base, kind, reviews, waiver }: Link): string {
  const span = `${base ? `${shortId(base)}..` : 'up to '}${shortId(head)}`;
  const reviewers = reviews.map(({ reviewer }) => reviewer).join(' and ');
  const texts: Record<Link['kind'], string> = {
    review: `ACCEPT from ${reviewers}`,
    reused: `ACCEPT from ${reviewers}, reused from the identical diff of ${shortId(reviews[0]?.reusedFrom ?? '')}`,
    'two-engines': `ACCEPT from both ${reviewers}, since every engine built part of it`,
    'same-tree-merge': 'a merge with the very tree of its covered parent',
    waiver: `waived by ${waiver?.by}: ${waiver?.reason}`,
  };
  return `${span}: ${texts[kind]}`;
}
