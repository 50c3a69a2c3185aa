import type { Blame, Decision, Link, Reason } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import { POLICY_FILE, type Policy } from '../model/policy.ts';
import { gateCommand } from '../model/wording.ts';
import { coverageOf, waiverBase } from './coverage.ts';
import { describeLink, labelsOf } from './labels.ts';
import { stepFor } from './next-steps.ts';
import { reviewReason } from './review-reasons.ts';
import { expectedSurface } from './surface.ts';
import { weighTests } from './test-evidence.ts';
import { testReasons } from './test-reasons.ts';

const BLAME_ORDER: Blame[] = ['bad_policy', 'bad', 'no_answer'];

/** The gate's one decision. It reads nothing but its argument. */
export function decide(landing: Landing): Decision {
  const [head] = landing.range;
  if (landing.free) {
    const label =
      landing.free === 'trusted'
        ? 'trusted: already on a protected branch of a remote'
        : `exempt: ${landing.into} needs no evidence`;
    return { ...withoutEvidence(landing, []), labels: [label] };
  }
  if (head?.id !== landing.commit) throw new Error(`The range does not begin at ${landing.commit}.`);

  const { policy, edit } = landing.policy;
  const decision =
    policy && !edit?.error ? weigh(landing, head, policy) : withoutEvidence(landing, [policyReason(landing)]);
  const { waiver } = head.evidence;
  const base = landing.base?.id ?? null;
  if (!waiver || waiverBase(waiver.base, new Set(landing.range.map(({ id }) => id)), base) !== base)
    return decision;

  // What the waiver overrides stays in the packet for all to see.
  const link: Link = { head: head.id, base, kind: 'waiver', builders: [], reviews: [], waiver };
  const { needs } = withoutEvidence(landing, []);
  return {
    ...decision,
    outcome: 'allow',
    reasons: [],
    labels: [describeLink(link)],
    chain: [link],
    waiver,
    needs,
  };
}

export const outcomeOfReasons = (reasons: Reason[]): Decision['outcome'] =>
  BLAME_ORDER.find((blame) => reasons.some((reason) => reason.blame === blame)) ?? 'allow';

function weigh(landing: Landing, head: RangeCommit, policy: Policy): Decision {
  const tests = weighTests(landing, head, policy, expectedSurface(landing, policy));
  const coverage = coverageOf(landing, policy.review);
  const { surface } = tests;
  const isUncovered = surface.reviewRequired && !coverage.chain;
  const damage = damageReasons(landing);
  const others = [
    ...testReasons(landing, head, tests),
    ...(isUncovered ? [reviewReason(landing, head, coverage, tests.hasFailed)] : []),
  ];
  // A damaged record also looks like a missing one; saying both would hide the cause.
  const isEcho = ({ code, half }: Reason): boolean =>
    code.endsWith('_missing') && damage.some((reason) => reason.half === half);
  const reasons = [...damage, ...others.filter((reason) => reason.blame !== 'no_answer' || !isEcho(reason))];
  // The first reason's next step is the one shown, and no approval helps while a rejection stands.
  const rank = ({ blame, code }: Reason): number =>
    code === 'review_rejected' ? 0 : BLAME_ORDER.indexOf(blame);
  reasons.sort((a, b) => rank(a) - rank(b));

  const policyApproval = landing.policy.edit?.approval;
  const decision: Omit<Decision, 'labels'> = {
    commit: landing.commit,
    outcome: outcomeOfReasons(reasons),
    reasons,
    surface,
    receipts: tests.receipts,
    omissions: tests.omissions,
    chain: coverage.chain,
    review: coverage.rejection ?? coverage.chain?.[0]?.reviews[0] ?? null,
    waiver: null,
    approvals: [...new Set([...tests.approvals, ...(policyApproval ? [policyApproval] : [])])],
    needs: {
      ...tests.needs,
      review:
        isUncovered && !coverage.rejection
          ? { ...coverage.gap, tried: Boolean(head.evidence.reviewFailure) }
          : null,
    },
  };
  return { ...decision, labels: labelsOf(landing, policy, decision) };
}

/** A damaged record may have been a rejection or named a builder. An ancestor's test run decides nothing. */
function damageReasons(landing: Landing): Reason[] {
  return landing.range.flatMap(({ id, evidence }) =>
    evidence.unreadable
      .filter(({ kind }) => kind !== 'tests' || id === landing.commit)
      .map(({ kind, message }): Reason => ({
        code: 'record_unreadable',
        blame: 'no_answer',
        half: kind === 'tests' ? 'tests' : 'review',
        message,
        next: stepFor(landing, 'run'),
      })),
  );
}

function policyReason(landing: Landing): Reason {
  const { error, source, edit, trustedDigest, trustedCommit } = landing.policy;
  const reason = (code: string, message: string, next: string): Reason => ({
    code,
    blame: 'bad_policy',
    half: 'policy',
    message,
    next,
  });
  const commitFix = `fix ${POLICY_FILE} and commit it`;
  if (edit?.error) return reason('policy_invalid', `${edit.error} (in this commit)`, commitFix);
  if (!trustedDigest) return reason('policy_missing', error ?? '', gateCommand('install'));
  const approve = `a person runs ${edit ? stepFor(landing, 'approve') : gateCommand('approve')} --reason "<why>"`;
  const isOwn = trustedCommit === landing.commit;
  const next = edit
    ? `${approve}, which puts this commit's fix in force`
    : !trustedCommit
      ? `fix ${POLICY_FILE}`
      : isOwn
        ? commitFix
        : `${commitFix}; then ${approve}`;
  return reason(
    'policy_invalid',
    `${error} (${trustedCommit ? 'on' : 'in'} ${source})`.replace('on this commit', 'in this commit'),
    next,
  );
}

function withoutEvidence({ commit }: Landing, reasons: Reason[]): Decision {
  return {
    commit,
    outcome: outcomeOfReasons(reasons),
    reasons,
    labels: [],
    surface: {
      changedComponents: [],
      requiredSuites: [],
      requiredCases: [],
      excusedSuites: [],
      reviewRequired: false,
    },
    receipts: [],
    omissions: [],
    chain: null,
    review: null,
    waiver: null,
    approvals: [],
    needs: { suites: [], comparison: false, review: null },
  };
}
