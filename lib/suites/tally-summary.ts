import { createHash } from 'node:crypto';
import type { Counts, InventoryFile, OmissionGroup, Receipt } from '../model/records.ts';
import { entry, type SeenTest, type Tally } from './tally.ts';

const DEFAULT_REASONS = {
  deselected: 'filtered out',
  skipped: 'declared as skipped',
  skipped_at_runtime: 'skipped while running',
  expected_failure: 'declared as failing',
  passed_on_retry: 'failed, then passed on a retry',
};

type Outcomes = Record<'selected' | 'completed' | 'passed' | 'failed' | 'skipped', number>;

function outcomes({ totals }: Tally): Outcomes {
  const passed = totals.passed + totals.passed_on_retry;
  const skipped = totals.skipped + totals.skipped_at_runtime + totals.expected_failure;
  const completed = passed + totals.failed + skipped;
  return { selected: completed + totals.unfinished, completed, passed, failed: totals.failed, skipped };
}

export function progressText(tally: Tally): string {
  const { passed, failed, selected } = outcomes(tally);
  return selected === 0 ? '' : `${passed} of ${selected} passed${failed > 0 ? `, ${failed} failed` : ''}`;
}

export function countsOf(tally: Tally, evidence: Receipt['evidence']): Counts {
  const { selected, completed, passed, failed, skipped } = outcomes(tally);
  const { deselected } = tally.totals;
  let started = 0;
  for (const test of tally.tests()) if (test.started) started++;
  const seen = (count: number): number | null => (evidence === 'exit-code' ? null : count);
  // A report does not say what was left out of it.
  const probed = (count: number): number | null => (evidence === 'probe' ? count : null);
  return {
    discovered: probed(selected + deselected),
    selected: seen(selected),
    deselected: probed(deselected),
    started: seen(started),
    completed: seen(completed),
    passed: seen(passed),
    failed: seen(failed),
    skipped: seen(skipped),
  };
}

/** Sorted, since workers finish in any order. */
export function inventoryOf(tally: Tally): InventoryFile[] {
  return [...tally.files]
    .filter(([file, { loaded, tests }]) => tests.size > 0 || (loaded && file !== null))
    .sort(([a], [b]) => compare(a ?? '', b ?? ''))
    .map(([file, { tests }]) => ({
      file,
      tests: [...tests.values()]
        .map(({ name, state }) => ({ name, state }))
        .sort((a, b) => compare(a.name, b.name)),
    }));
}

export function digestsOf(inventory: InventoryFile[]): Pick<Receipt, 'selectionDigest' | 'executionDigest'> {
  const digestWithout = (...states: string[]): string => {
    const hash = createHash('sha256');
    for (const { file, tests } of inventory) {
      const names = tests.filter(({ state }) => !states.includes(state)).map(({ name }) => name);
      if (names.length > 0) hash.update(JSON.stringify([file, names]));
    }
    return `sha256:${hash.digest('hex')}`;
  };
  return {
    selectionDigest: digestWithout('deselected'),
    executionDigest: digestWithout('deselected', 'unfinished'),
  };
}

export function omittedTests(tally: Tally): OmissionGroup[] {
  const groups = new Map<string, OmissionGroup>();
  const add = ({ file, name, state: kind, cause }: SeenTest): void => {
    if (kind === 'passed' || kind === 'failed' || kind === 'unfinished') return;
    const { reason = DEFAULT_REASONS[kind], filter } = cause ?? {};
    const key = JSON.stringify([file, kind, reason, filter]);
    entry(groups, key, () => ({ kind, file, tests: [], reason, ...(filter && { filter }) })).tests.push(name);
  };
  for (const test of tally.tests()) add(test);
  return [...groups].sort(([a], [b]) => compare(a, b)).map(([, group]) => group);
}

export const filtersOf = (tally: Tally): Record<string, string> =>
  Object.fromEntries([...tally.filters].map(([name, values]) => [name, [...values].sort().join(', ')]));

export const runnersOf = (tally: Tally): string[] =>
  [...new Set([...tally.units.values()].map(({ runner }) => runner))].filter(Boolean).sort();

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
