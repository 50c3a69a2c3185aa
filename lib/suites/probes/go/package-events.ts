import { join } from 'node:path';
import { listIfPresent } from '../../../system/files.ts';
import { entry } from '../../tally.ts';
import type { FoundTest, ProbeEvent, ResultState } from '../events.ts';
import type { Platform } from '../native/condition.ts';
import type { RecordedRun } from '../native/recorded-runs.ts';
import { readTestOutput, type GoOutput } from './test-output.ts';
import { isTestFileName, readTestFile, type GoTestFile } from './test-source.ts';

const STATES: Record<string, ResultState> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped_at_runtime' };
const FILTER_FLAG = /^-test\.(run|skip|short)=([^]+)/;

type Filters = Map<string, string>;

/** Sets what one package's test binary printed against the tests in its source. */
export function* packageEvents(run: RecordedRun, platform: Platform): Generator<ProbeEvent> {
  const unit = run.folder;
  const output = readTestOutput(join(run.folder, 'output'));
  const filters: Filters = new Map();
  for (const [, name, value] of run.args.map((argument) => FILTER_FLAG.exec(argument) ?? [])) {
    if (name && value) filters.set(name, value);
  }
  for (const [name, value] of filters) yield { unit, type: 'filter', name, value };

  const ran = new Set(output.tests.map(({ name }) => name));
  const files = listIfPresent(run.cwd)
    .filter(isTestFileName)
    .map((name) => readTestFile(join(run.cwd, name), platform))
    .filter(({ tests }) => tests.length > 0);
  const built = builtFiles(files, ran);
  const absence = absenceCause(run, output, filters);
  const subtestFilter = ['run', 'skip'].find((name) => filters.get(name)?.includes('/'));
  // A package and its external test package may each declare a test of one name.
  const filesOf = new Map<string, string[]>();
  yield* taggedOutEvents(
    unit,
    files.filter((file) => !built.has(file)),
  );
  for (const { path: file, tests } of built) {
    const found = tests.flatMap((test): FoundTest[] => {
      entry(filesOf, test, () => []).push(file);
      if (!ran.has(test)) return [{ test, deselected: absence }];
      // Subtests that a filter drops leave no trace, so one entry stands for them.
      const rest = { test: `${test}/*`, deselected: { reason: 'subtest_filter', filter: subtestFilter } };
      return subtestFilter && mayLoseSubtests(test, filters) ? [{ test }, rest] : [{ test }];
    });
    yield { unit, type: 'found', file, tests: found };
  }

  for (const { name: test, verdict, text } of output.tests) {
    const homes = filesOf.get(test.replace(/\/.*/, '')) ?? [];
    if (!test.includes('/')) homes.push(...homes.splice(0, 1));
    const file = homes.at(-1) ?? run.cwd;
    const state = STATES[verdict ?? ''];
    // A line number in a reason would change with every edit above it.
    const message = state === 'failed' ? text : text.replace(/^(?:[^]*\n)?\S+\.go:\d+: ?/, '');
    yield state ? { unit, type: 'result', file, test, state, message } : { unit, type: 'start', file, test };
  }
  yield* endEvents(run, output);
}

/** For files that were not built: names the constraint of those that have one. */
export function* taggedOutEvents(unit: string, files: GoTestFile[]): Generator<ProbeEvent> {
  for (const { path: file, tests, constraint } of files) {
    if (constraint && tests.length > 0)
      yield {
        unit,
        type: 'file',
        file,
        state: 'excluded',
        reason: 'build_tag',
        filter: `build=${constraint}`,
      };
  }
}

/** A file behind tags was built if its tests ran. Alternative files may declare the same names. */
function builtFiles(files: GoTestFile[], ran: Set<string>): Set<GoTestFile> {
  const share = ({ tests, constraint }: GoTestFile): number =>
    constraint === null ? Infinity : tests.filter((test) => ran.has(test)).length;
  const built = new Set<GoTestFile>();
  const taken = new Set<string>();
  for (const file of files.toSorted((a, b) => share(b) - share(a) || a.tests.length - b.tests.length)) {
    if (file.constraint !== null && (share(file) === 0 || file.tests.some((test) => taken.has(test))))
      continue;
    built.add(file);
    for (const test of file.tests) taken.add(test);
  }
  return built;
}

/** Why a declared test did not start. After a failure or a crash, it simply never had its turn. */
function absenceCause({ status }: RecordedRun, output: GoOutput, filters: Filters): FoundTest['deselected'] {
  const filter = ['run', 'skip'].find((name) => filters.has(name));
  if (filter) return { reason: 'name_filter', filter };
  const endedWell = status === 0 && (output.isComplete || output.tests.length === 0);
  return endedWell ? { reason: 'TestMain or a flag kept it from running' } : undefined;
}

/** `-skip TestA/row` concerns only the tests that its first part names. */
function mayLoseSubtests(test: string, filters: Filters): boolean {
  if (filters.get('run')?.includes('/')) return true;
  const alternatives = (filters.get('skip') ?? '').split('|').filter((pattern) => pattern.includes('/'));
  return alternatives.some((pattern) => {
    const name = /^\^?(\w+)\$?\//.exec(pattern)?.[1];
    return name === undefined || test.includes(name);
  });
}

function* endEvents(
  { folder: unit, cwd: file, status }: RecordedRun,
  output: GoOutput,
): Generator<ProbeEvent> {
  const { tests, isComplete, lastWords } = output;
  if (status === null) return;
  if (lastWords.includes('invalid boolean value "test2json"'))
    yield { unit, type: 'unsupported', message: 'This go is too old to be observed; use 1.20 or later.' };
  const hasStopped = !isComplete && tests.length > 0;
  const isExplained = isComplete && tests.some(({ verdict }) => verdict === 'FAIL');
  const message = `The test binary exited with code ${status}. ${lastWords}`;
  if (status !== 0 && !isExplained) yield { unit, type: hasStopped ? 'crash' : 'error', file, message };
  if (!hasStopped) yield { unit, type: 'end' };
}
