import type { Needs, Omission, Surface } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { Policy } from '../model/policy.ts';
import type { ApprovalRecord, CaseState, Receipt } from '../model/records.ts';
import { policyEntry, settleOmissions, type SuiteOmissions } from './omissions.ts';
import { currentReceipt, isPass, outcomeOf, startedNoRunner } from './receipts.ts';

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
  const attempts = required.map((suite) => {
    const receipt = currentReceipt(head.evidence.tests, suite, head.tree);
    return { name: suite.name, receipt, excusedBy: receipt ? excuseForNotStarting(receipt, policy) : null };
  });
  const runs = attempts.filter(({ excusedBy }) => !excusedBy);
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
    ...cases.filter(({ state }) => state !== 'passed').map((each) => missingCase(each, hasFailed)),
  ];
  const settled = settleOmissions(groups, {
    landing,
    policy,
    receipts: passes,
    requiredCases: surface.requiredCases,
  });
  const notStarted = attempts
    .filter(({ receipt }) => !receipt || (!isPass(receipt) && !hasStarted(receipt)))
    .map(({ name, receipt, excusedBy }): Omission => ({
      kind: 'required_suite_not_started',
      suite: name,
      file: null,
      tests: [],
      reason: receipt?.problems[0]?.code ?? 'no_receipt',
      approvedBy: excusedBy,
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

/**
 * Only an entry that names this kind does without a required suite, and only once its program proved to be
 * missing. A person's approval cannot, as it would hold for every later commit.
 */
function excuseForNotStarting(receipt: Receipt, { allowedOmissions }: Policy): string | null {
  if (!startedNoRunner(receipt) || receipt.problems[0]?.code !== 'command_not_found') return null;
  const { suite } = receipt;
  const kind = 'required_suite_not_started';
  const approvers = allowedOmissions
    .filter((entry) => entry.kind === kind)
    .map((entry) => policyEntry(entry)({ kind, suite, file: null, tests: [], reason: '' })?.(null));
  return approvers.find(Boolean) ?? null;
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

const missingCase = (
  { name, state }: { name: string; state: CaseState },
  hasFailed: boolean,
): SuiteOmissions => ({
  kind: 'expected_case_not_discovered',
  suite: null,
  file: null,
  tests: [name],
  // A failed run is not searched for cases.
  reason: state !== 'absent' ? state : hasFailed ? 'not_checked' : 'not_found',
});
