import { join } from 'node:path';
import type { FoundTest, ResultState } from '../events.ts';
import { enterTests } from './nesting.ts';
import { describeError, Unit } from './unit.ts';
import { testsOf, UNIT_VARIABLE, type FileTask, type Task } from './vitest-tasks.ts';

export interface Vitest {
  config: {
    root: string;
    testNamePattern?: RegExp;
    shard?: { index: number; count: number };
    project?: unknown;
    changed?: unknown;
    tagsFilter?: unknown;
  };
  filenamePattern?: unknown;
  projects: { config: { setupFiles: string[]; browser?: { enabled?: boolean } } }[];
  state: { idMap: Map<string, Task>; getFiles(): FileTask[] };
  report(event: string, first?: unknown, second?: unknown): unknown;
}

const WORKER_LOST = /Worker (exited unexpectedly|\w+ emitted error)|Channel closed/;

/** One run, as vitest's main process sees it. */
export class VitestRun {
  private readonly unit: Unit;
  private readonly leaveTests = enterTests();
  /** The tests that are to run, by vitest's id. */
  private readonly runnable = new Map<string, { file: string; test: string }>();
  private readonly collected = new Set<string>();

  constructor(
    private readonly vitest: Vitest,
    version: string,
  ) {
    const { root, testNamePattern, shard, project, changed, tagsFilter } = vitest.config;
    this.unit = new Unit().begin('vitest', version, root);
    this.unit.filters({
      testNamePattern: testNamePattern?.source,
      shard: shard && `${shard.index}/${shard.count}`,
      paths: vitest.filenamePattern,
      project,
      changed,
      tagsFilter,
    });
    process.env[UNIT_VARIABLE] = this.unit.id;
    for (const { config } of vitest.projects) {
      if (!config.browser?.enabled)
        config.setupFiles = [join(__dirname, 'vitest-worker.mjs'), ...config.setupFiles];
    }
  }

  collect(fileTask: FileTask): void {
    const { filepath: file, id, containsOnly } = fileTask;
    const tests = testsOf(fileTask);
    // A file is also announced, still empty, when it is queued.
    if (tests.length === 0 || this.collected.has(id)) return;
    this.collected.add(id);
    this.unit.filters({ only: containsOnly });
    const found = tests.map(({ task, titles, name }) => ({
      task,
      test: name,
      deselected: this.filteredBy(fileTask, task, titles),
    }));
    this.unit.queue({
      type: 'found',
      file,
      tests: found.map(({ test, deselected }) => ({ test, deselected })),
    });
    for (const { task, test, deselected } of found) {
      if (deselected) continue;
      if (['skip', 'todo'].includes(task.mode))
        this.unit.queue({ type: 'result', file, test, state: 'skipped' });
      else this.runnable.set(task.id, { file, test });
    }
    this.unit.flush();
  }

  update(packs: [string][]): void {
    for (const [id] of packs) this.settle(this.vitest.state.idMap.get(id));
    this.unit.flush();
  }

  end(errors: unknown[] = []): void {
    for (const file of this.vitest.state.getFiles()) {
      this.collect(file);
      this.unit.queue({ type: 'file', file: file.filepath, state: 'loaded' });
      this.conclude(file.filepath, file);
    }
    for (const message of errors.map(describeError))
      this.unit.queue({ type: WORKER_LOST.test(message) ? 'crash' : 'error', file: null, message });
    this.unit.emit({ type: 'end' });
    this.leaveTests();
  }

  /** Passes are reported as they come, for progress. Until the end, a failure may still be retried. */
  private settle(task: Task | undefined): void {
    if (task?.result?.state === 'pass' && !task.fails) this.report(task);
  }

  private conclude(file: string, task: Task): void {
    const { tasks, result } = task;
    if (!tasks) return this.report(task);
    if (result?.state === 'fail')
      for (const error of result.errors ?? [])
        this.unit.queue({ type: 'error', file, message: describeError(error) });
    for (const child of tasks) this.conclude(file, child);
  }

  private report(task: Task): void {
    const id = this.runnable.get(task.id);
    const state = stateOf(task);
    if (!id || !state) return;
    const message = state === 'failed' ? describeError(task.result?.errors?.[0]) : task.result?.note;
    this.unit.queue({ type: 'result', ...id, state, message });
  }

  /** vitest gives a filtered test the same mode as a declared skip. */
  private filteredBy(file: FileTask, task: Task, titles: string[]): FoundTest['deselected'] {
    if (task.mode !== 'skip') return undefined;
    const { testNamePattern, tagsFilter } = this.vitest.config;
    const spellings = [titles.join(' '), ` ${titles.join(' ')}`, titles.join(' > ')];
    if (testNamePattern && spellings.every((name) => name.search(testNamePattern) < 0))
      return { reason: 'name filter', filter: 'testNamePattern' };
    if (file.containsOnly) return { reason: 'another test has .only', filter: 'only' };
    return [tagsFilter ?? []].flat().length > 0 ? { reason: 'tag filter', filter: 'tagsFilter' } : undefined;
  }
}

function stateOf({ result, fails }: Task): ResultState | undefined {
  if (result?.state === 'fail') return 'failed';
  if (result?.state === 'skip') return 'skipped_at_runtime';
  if (result?.state !== 'pass') return undefined;
  if (fails) return 'expected_failure';
  return result.retryCount ? 'passed_on_retry' : 'passed';
}
