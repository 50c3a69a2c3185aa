import type { ResultState } from '../events.ts';
import { describeError } from './unit.ts';

/** What is used of node:test's Test, which also stands for suites and the root. */
export interface Test {
  name: string;
  parent: Test | null;
  root: Test;
  subtests: Test[];
  reportedType?: string;
  entryFile?: string | null;
  loc?: { file: string; line: number };
  only?: boolean;
  filtered?: boolean;
  filteredByName?: boolean;
  skipped: boolean;
  isTodo?: boolean;
  expectFailure?: unknown;
  attempt?: number;
  passedAttempt?: number;
  passed: boolean;
  message: string | null;
  error: (Error & { failureType?: string }) | null;
  reported?: boolean;
  hooks: { after: unknown[] };
  createSubtest(kind: { name: string }): Test;
  run(): unknown;
  postRun(): void;
}

// Node 20 turns a filtered test into a skip with one of these messages.
const NAME_FILTERED = 'test name does not match pattern';
const ONLY_FILTERED = "'only' option not set";
const FILTER_FLAG =
  /^--(?:experimental-)?(test-(?:name-pattern|skip-pattern|tag-filter|only|shard))(?:=(.*))?$/s;

export const isSuite = (test: Test): boolean => test.reportedType === 'suite';

export const isFiltered = (test: Test): boolean =>
  test.filtered ?? (test.skipped && [NAME_FILTERED, ONLY_FILTERED].includes(test.message ?? ''));

export const isFilteredByName = (test: Test): boolean =>
  test.filteredByName ?? test.message === NAME_FILTERED;

export const titlesOf = ({ name, parent }: Test): string[] => (parent ? [...titlesOf(parent), name] : []);

export const messageOf = ({ error }: Test): string => describeError(error?.cause ?? error);

export function stateOf(test: Test, declared: boolean): ResultState {
  if (!test.passed && !test.isTodo) return 'failed';
  if (test.skipped || test.isTodo) {
    if (!declared) return 'skipped_at_runtime';
    return test.error ? 'expected_failure' : 'skipped';
  }
  if (test.expectFailure) return 'expected_failure';
  // With --test-rerun-failures, an earlier pass is replayed rather than run.
  if (test.passedAttempt !== undefined) return 'skipped_at_runtime';
  return test.attempt ? 'passed_on_retry' : 'passed';
}

export function filterFlags(): Record<string, string[]> {
  const flags: Record<string, string[]> = {};
  const words = [...(process.env.NODE_OPTIONS ?? '').split(' '), ...process.execArgv];
  words.forEach((word, index) => {
    const [, name, value] = FILTER_FLAG.exec(word) ?? [];
    if (name)
      flags[name] = [
        ...new Set(flags[name]).add(name === 'test-only' ? 'true' : (value ?? words[index + 1] ?? '')),
      ];
  });
  return flags;
}
