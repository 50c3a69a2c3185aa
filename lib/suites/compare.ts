import { INHERITABLE_KINDS } from '../decision/omissions.ts';
import { groupBy } from '../model/collections.ts';
import type { CaseState, Comparison, InventoryFile, OmissionGroup, TestState } from '../model/records.ts';
import { testMatcher } from '../model/test-names.ts';

export interface Baseline {
  commit: string;
  files: InventoryFile[];
  /** Whether the landing changes a test file. */
  isTouched: (file: string | null) => boolean;
  /** Whether a file changed between this commit and the trusted base, which it only stands in for. */
  isOutdated: (file: string | null) => boolean;
}

/** Marks the skips that the baseline has too, and finds the tests that it has and this run has not. */
export function compareWithBaseline(
  omissions: OmissionGroup[],
  inventory: InventoryFile[],
  baseline: Baseline,
): { omissions: OmissionGroup[]; removed: Comparison['removed'] } {
  const before = statesByFile(baseline.files);
  const after = statesByFile(inventory);
  const marked = omissions.flatMap((group) => {
    const states = before.get(group.file);
    if (!INHERITABLE_KINDS.includes(group.kind) || !states || baseline.isOutdated(group.file)) return group;
    return splitGroup(
      group,
      (test) => (test === null ? states.size === 0 : states.get(test) === group.kind),
      (inherited) => ({ inherited }),
    );
  });

  const removed: Comparison['removed'] = [];
  for (const [file, states] of before) {
    const now = after.get(file);
    const tests = [...states.keys()].filter((test) => !now?.has(test));
    if (tests.length === 0) continue;
    if (baseline.isTouched(file)) removed.push({ file, tests });
    // Generated names can differ between runs, so only a smaller number counts.
    else if ((now?.size ?? 0) < states.size)
      marked.push({ kind: 'vanished', file, tests, reason: 'fewer_tests_than_base' });
  }
  return { omissions: marked, removed };
}

/** Marks the omissions that another suite of the same commit makes up for. */
export function markRunElsewhere(
  omissions: OmissionGroup[],
  others: Map<string, InventoryFile[]>,
): OmissionGroup[] {
  const suites = [...others].map(([name, files]) => ({ name, states: statesByFile(files) }));
  return omissions.flatMap((group) => {
    if (group.kind === 'passed_on_retry' || group.kind === 'expected_failure') return group;
    const runner = (test: string | null): string | undefined =>
      suites.find(({ states }) => {
        const tests = states.get(group.file);
        // Where another suite loaded the whole file, its own omissions speak for the tests in it.
        return test === null
          ? group.kind === 'file_not_loaded' && Boolean(tests?.size)
          : tests?.get(test) === 'passed';
      })?.name;
    return splitGroup(group, runner, (passedIn) => ({ passedIn }));
  });
}

const CASE_STATES: Record<TestState, CaseState> = {
  passed: 'passed',
  passed_on_retry: 'passed',
  failed: 'failed',
  unfinished: 'failed',
  skipped: 'skipped',
  skipped_at_runtime: 'skipped',
  expected_failure: 'skipped',
  deselected: 'deselected',
};

/** A required case has passed only if every test of that name has. */
export function stateOfCase(name: string, inventory: InventoryFile[]): CaseState {
  const matches = testMatcher(name);
  const states = inventory.flatMap(({ file, tests }) =>
    tests.filter((test) => matches(file, test.name)).map(({ state }) => CASE_STATES[state]),
  );
  return states.find((state) => state !== 'passed') ?? states[0] ?? 'absent';
}

function statesByFile(files: InventoryFile[]): Map<string | null, Map<string, TestState>> {
  return new Map(
    files.map(({ file, tests }) => [file, new Map(tests.map(({ name, state }) => [name, state]))]),
  );
}

function splitGroup<Mark>(
  group: OmissionGroup,
  markOf: (test: string | null) => Mark,
  fields: (mark: Mark) => Partial<OmissionGroup>,
): OmissionGroup[] {
  if (group.tests.length === 0) return [{ ...group, ...fields(markOf(null)) }];
  return [...groupBy(group.tests, markOf)].map(([mark, tests]) => ({ ...group, tests, ...fields(mark) }));
}
