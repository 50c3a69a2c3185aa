import { groupBy, memoize, sum } from '../model/collections.ts';
import type { Omission } from '../model/decision.ts';
import { globMatcher } from '../model/globs.ts';
import type { Landing } from '../model/landing.ts';
import type { AllowedOmission, Policy } from '../model/policy.ts';
import type { ApprovalRecord, OmissionGroup, OmissionKind, Receipt } from '../model/records.ts';
import { testMatcher, wildcardMatcher } from '../model/test-names.ts';
import { currentReceipt } from './receipts.ts';

export const INHERITABLE_KINDS: OmissionKind[] = ['skipped', 'expected_failure'];

export type SuiteOmissions = OmissionGroup & { suite: string | null };

/** Names who approves one test of a group; `test` is null for a group without tests. */
type Approver = (test: string | null) => string | undefined;

/** A group without tests counts as one omission. */
export const countOmitted = (omissions: Omission[]): number =>
  sum(omissions.map(({ tests }) => tests.length || 1));

/** Splits each group by who approves its tests, and returns the approvals of people that this relied on. */
export function settleOmissions(
  groups: SuiteOmissions[],
  facts: { landing: Landing; policy: Policy; receipts: Receipt[]; requiredCases: string[] },
): { omissions: Omission[]; approvals: ApprovalRecord[] } {
  const relied = new Set<ApprovalRecord>();
  const sources = [
    inheritance(facts.landing, facts.policy, facts.requiredCases),
    otherSuites(facts.receipts),
    ...facts.policy.allowedOmissions.map(policyEntry),
    people(facts.landing, relied),
  ];
  const omissions = groups.flatMap((group) => {
    const { kind, suite, file, reason, filter } = group;
    const approvers = sources.flatMap((source) => source(group) ?? []);
    const approvedBy = (test: string | null): string | null =>
      approvers.reduce<string | undefined>((found, approver) => found ?? approver(test), undefined) ?? null;
    const split =
      group.tests.length > 0 ? groupBy(group.tests, approvedBy) : new Map([[approvedBy(null), []]]);
    return [...split].map(([by, tests]): Omission => ({
      kind,
      suite,
      file,
      tests,
      reason,
      filter,
      approvedBy: by,
    }));
  });
  return { omissions, approvals: [...relied] };
}

type ApproverSource = (group: SuiteOmissions) => Approver | undefined;

const groupKey = ({ kind, suite, file }: Pick<SuiteOmissions, 'kind' | 'suite' | 'file'>): string =>
  JSON.stringify([kind, suite, file]);

const membersOf = (tests: string[]): (string | null)[] => (tests.length > 0 ? tests : [null]);

function inheritance({ base, baseTests }: Landing, policy: Policy, requiredCases: string[]): ApproverSource {
  const required = requiredCases.map(testMatcher);
  // The base may have moved since the run was compared with it, so the base's own run has the last word.
  const omittedAtBase = memoize((name: string | null) => {
    const suite = policy.suites.find((candidate) => candidate.name === name);
    const receipt = base && suite && currentReceipt(baseTests, suite, base.tree);
    if (!receipt || receipt.problems.length > 0) return undefined;
    return groupBy(receipt.omissions, (group) => groupKey({ ...group, suite: name }));
  });
  return (group) => {
    if (!INHERITABLE_KINDS.includes(group.kind)) return undefined;
    const atBase = omittedAtBase(group.suite);
    const sameState = atBase ? (atBase.get(groupKey(group)) ?? []) : group.inherited ? [group] : [];
    const inherited = new Set(sameState.flatMap(({ tests }) => membersOf(tests)));
    const isRequired = (test: string | null): boolean =>
      required.some((matches) => matches(group.file, test ?? ''));
    return (test) =>
      inherited.has(test) && !isRequired(test) ? 'inherited from the trusted base' : undefined;
  };
}

const otherSuites =
  (receipts: Receipt[]): ApproverSource =>
  ({ passedIn }) =>
    receipts.some(({ suite }) => suite === passedIn) ? () => `run by suite ${passedIn}` : undefined;

export function policyEntry(entry: AllowedOmission): ApproverSource {
  const matchesFile = entry.file ? globMatcher([entry.file]) : undefined;
  const matchesTest = entry.test ? testMatcher(entry.test) : undefined;
  const matchesFilter = entry.filter ? wildcardMatcher(entry.filter) : undefined;
  const by = `policy${entry.approved_by ? ` (${entry.approved_by})` : ''}${entry.reason ? `: ${entry.reason}` : ''}`;
  return ({ kind, suite, file, filter }) => {
    // A broad entry must not cancel a case that a rule or trailer asks for by name.
    const isOfKind = entry.kind ? entry.kind === kind : kind !== 'expected_case_not_discovered';
    const applies =
      isOfKind &&
      (!entry.suite || entry.suite === suite) &&
      (!matchesFile || (file !== null && matchesFile(file))) &&
      (!matchesFilter ||
        (filter !== undefined && [filter, filter.slice(filter.indexOf('=') + 1)].some(matchesFilter)));
    if (!applies) return undefined;
    return (test) => (!matchesTest || (test !== null && matchesTest(file, test)) ? by : undefined);
  };
}

function people({ approvals, range }: Landing, relied: Set<ApprovalRecord>): ApproverSource {
  const inRange = new Set(range.map(({ id }) => id));
  const entries = approvals
    .flatMap((approval) => approval.omissions.map((approved) => ({ approval, ...approved })))
    // Doing without a required case is a decision about one change, not about all that follow.
    .filter(({ kind, approval }) => kind !== 'expected_case_not_discovered' || inRange.has(approval.commit));
  const byGroup = groupBy(entries, groupKey);
  return (group) => {
    const pairs = byGroup
      .get(groupKey(group))
      ?.flatMap(({ tests, approval }) => membersOf(tests).map((test) => [test, approval] as const));
    const byTest = new Map(pairs);
    return (test) => {
      const approval = byTest.get(test);
      if (approval) relied.add(approval);
      return approval && `${approval.by}: ${approval.reason}`;
    };
  };
}
