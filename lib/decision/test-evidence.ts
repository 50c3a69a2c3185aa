import type { Needs, Omission, Surface } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { Policy } from '../model/policy.ts';
import type { ApprovalRecord, CaseState, Receipt } from '../model/records.ts';
import { settleOmissions, type SuiteOmissions } from './omissions.ts';
import { currentReceipt, isPass, outcomeOf } from './receipts.ts';

export interface TestEvidence {
  /** The expected surface, widened if a required case was in none of its suites. */
  surface: Surface;
  receipts: Receipt[];
  omissions: Omission[];
  approvals: ApprovalRecord[];
  needs: Pick<Needs, 'suites' | 'comparison'>;
  hasFailed: boolean;
}

export function weighTests(
  landing: Landing,
  head: RangeCommit,
  policy: Policy,
  surface: Surface,
): TestEvidence {
  const required = policy.suites.filter(({ name }) => surface.requiredSuites.includes(name));
  const runs = required.map((suite) => ({
    name: suite.name,
    receipt: currentReceipt(head.evidence.tests, suite, head.tree),
  }));
  const receipts = runs.flatMap(({ receipt }) => receipt ?? []);
  const passes = receipts.filter(isPass);
  const hasFailed = receipts.some((receipt) => outcomeOf(receipt) === 'bad');
  const unanswered = runs.filter(({ receipt }) => !receipt || outcomeOf(receipt) === 'no_answer');
  const needsComparison = !hasFailed && passes.some((receipt) => !isCompared(receipt, landing, surface));

  const cases = surface.requiredCases.map((name) => ({ name, state: stateOfCase(name, passes) }));
  const isComplete = passes.length === runs.length && !needsComparison;
  if (isComplete && surface.excusedSuites.length > 0 && cases.some(({ state }) => state === 'absent')) {
    const requiredSuites = policy.suites.map(({ name }) => name);
    return weighTests(landing, head, policy, { ...surface, requiredSuites, excusedSuites: [] });
  }

  const groups: SuiteOmissions[] = [
    ...receipts.flatMap(({ suite, omissions }) => omissions.map((group) => ({ ...group, suite }))),
    ...cases.filter(({ state }) => state !== 'passed').map(missingCase),
  ];
  const settled = settleOmissions(groups, {
    landing,
    policy,
    receipts: passes,
    requiredCases: surface.requiredCases,
  });
  // Listed, but no one can approve them: only a waiver does without a required suite.
  const notStarted = runs
    .filter(({ receipt }) => !receipt || (!isPass(receipt) && !hasStarted(receipt)))
    .map(({ name, receipt }): Omission => ({
      kind: 'required_suite_not_started',
      suite: name,
      file: null,
      tests: [],
      reason: receipt?.problems[0]?.code ?? 'no_receipt',
      approvedBy: null,
    }));

  return {
    surface,
    receipts,
    omissions: [...notStarted, ...settled.omissions],
    approvals: settled.approvals,
    needs: {
      suites: unanswered.map(({ name, receipt }) => ({ name, tried: Boolean(receipt) })),
      comparison: needsComparison,
    },
    hasFailed,
  };
}

const hasStarted = ({ evidence, exitCode, runners, counts }: Receipt): boolean =>
  evidence === 'exit-code' ? exitCode !== null : runners.length > 0 || Boolean(counts.completed);

/** A comparison holds while its base is still trusted and it has looked for each of today's required cases. */
function isCompared({ comparison }: Receipt, { range }: Landing, { requiredCases }: Surface): boolean {
  return (
    comparison !== undefined &&
    !range.some(({ id }) => id === comparison.base) &&
    requiredCases.every((required) => comparison.cases.some(({ name }) => name === required))
  );
}

function stateOfCase(required: string, receipts: Receipt[]): CaseState {
  const states = receipts.map(
    ({ comparison }) => comparison?.cases.find(({ name }) => name === required)?.state ?? 'absent',
  );
  return states.includes('passed') ? 'passed' : (states.find((state) => state !== 'absent') ?? 'absent');
}

const missingCase = ({ name, state }: { name: string; state: CaseState }): SuiteOmissions => ({
  kind: 'expected_case_not_discovered',
  suite: null,
  file: null,
  tests: [name],
  reason: state === 'absent' ? 'not_found' : state,
});
