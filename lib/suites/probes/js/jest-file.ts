import type { FoundTest, ResultState } from '../events.ts';
import { describeError, testNamer, Unit } from './unit.ts';

interface Block {
  type: 'describeBlock';
  name: string;
  mode?: string;
  children: (Block | Test)[];
}

interface Test {
  type: 'test';
  name: string;
  mode?: string;
  failing?: boolean;
  /** Each is an error, or an error and the place of the test. */
  errors: unknown[];
}

export interface CircusEvent {
  name: string;
  test?: Test;
}

export interface CircusState {
  rootDescribeBlock: Block;
  hasFocusedTests: boolean;
  testNamePattern?: RegExp | null;
  describeRetryOptions?: WeakMap<Block, unknown>;
}

export interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string };
  failureMessage?: string | null;
  testResults: { ancestorTitles?: string[]; title: string; status: string; failureMessages?: string[] }[];
}

interface Entry {
  name: string;
  declaredSkip: boolean;
  deselected?: FoundTest['deselected'];
  inRetriedBlock: boolean;
  hasFailed?: boolean;
}

/** One test file, as jest-circus runs it. */
export class JestFile {
  private readonly unit = new Unit().begin('jest', undefined);
  private readonly entries = new Map<Test, Entry>();
  private readonly nameTest = testNamer();

  constructor(
    private readonly file: string,
    private readonly project: string | undefined,
    private readonly globals: Record<symbol, unknown>,
  ) {
    this.unit.emit({ type: 'file', file, state: 'loaded' });
  }

  handle({ name, test }: CircusEvent, state: CircusState): void {
    if (name === 'run_start') return this.announce(state);
    const entry = test && this.entries.get(test);
    if (!entry) return;
    if (name === 'test_started') this.unit.emit({ type: 'start', file: this.file, test: entry.name });
    else if (name === 'test_done') this.done(test, entry);
    else if ((name === 'test_skip' || name === 'test_todo') && !entry.deselected)
      this.result(entry, entry.declaredSkip ? 'skipped' : 'skipped_at_runtime');
  }

  /** Only now is it certain which failures no retry has mended, and which passes a late error has spoiled. */
  complete(): void {
    for (const [test, entry] of this.entries) if (test.errors.length > 0) this.failTest(test, entry);
    this.unit.emit({ type: 'end' });
  }

  fail(error: unknown): void {
    this.unit.queue({ type: 'error', file: this.file, message: describeError(error) });
    this.unit.emit({ type: 'end' });
  }

  private announce(state: CircusState): void {
    const { hasFocusedTests, testNamePattern, describeRetryOptions } = state;
    const prefix = this.project ? [`[${this.project}]`] : [];
    const visit = (block: Block, path: string[], skipped: boolean, retried: boolean): void => {
      const inRetriedBlock = retried || Boolean(describeRetryOptions?.has(block));
      for (const child of block.children) {
        const titles = [...path, child.name];
        const declaredSkip = skipped || child.mode === 'skip' || child.mode === 'todo';
        if (child.type === 'describeBlock') visit(child, titles, declaredSkip, inRetriedBlock);
        else {
          const name = this.nameTest(this.file, [...prefix, ...titles]);
          const deselected = filteredBy(state, child, titles, declaredSkip);
          this.entries.set(child, { name, declaredSkip, deselected, inRetriedBlock });
        }
      }
    };
    visit(state.rootDescribeBlock, [], false, false);
    this.unit.filters({ testNamePattern: testNamePattern?.source, only: hasFocusedTests });
    const tests = [...this.entries.values()].map(({ name, deselected }) => ({ test: name, deselected }));
    this.unit.emit({ type: 'found', file: this.file, tests });
  }

  private done(test: Test, entry: Entry): void {
    if (test.errors.length === 0)
      return this.result(
        entry,
        test.failing ? 'expected_failure' : entry.hasFailed ? 'passed_on_retry' : 'passed',
      );
    entry.hasFailed = true;
    const mayBeRetried = entry.inRetriedBlock || Number(this.globals[Symbol.for('RETRY_TIMES')]) > 0;
    if (!mayBeRetried) this.failTest(test, entry);
  }

  private failTest({ errors }: Test, entry: Entry): void {
    this.result(entry, 'failed', describeError([errors[0]].flat().find(Boolean)));
  }

  private result({ name }: Entry, state: ResultState, message?: string): void {
    this.unit.emit({ type: 'result', file: this.file, test: name, state, message });
  }
}

function filteredBy(
  state: CircusState,
  test: Test,
  titles: string[],
  declaredSkip: boolean,
): FoundTest['deselected'] {
  if (state.testNamePattern?.test(titles.join(' ')) === false)
    return { reason: 'name filter', filter: 'testNamePattern' };
  const isUnfocused = state.hasFocusedTests && test.mode === undefined && !declaredSkip;
  return isUnfocused ? { reason: 'another test has .only', filter: 'only' } : undefined;
}
