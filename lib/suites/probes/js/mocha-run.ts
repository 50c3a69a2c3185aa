import type { FoundTest, ResultState } from '../events.ts';
import { callingFiles } from './calling-files.ts';
import type { Mocha, Runnable, Runner, Suite } from './mocha-types.ts';
import { enterTests } from './nesting.ts';
import { describeError, testNamer, Unit } from './unit.ts';

interface TestId {
  file: string | null;
  test: string;
}

type Describe = (title: string, body?: unknown) => unknown;

/** Set while no run is under way: what a test left behind may still throw, and only the exit code would say so. */
let reportLateError: ((error: unknown) => void) | undefined;
process.on('uncaughtExceptionMonitor', (error) => reportLateError?.(error));

/** One Mocha instance, from loading its files to the end of its run. */
export class MochaRun {
  private readonly unit: Unit;
  private readonly leaveTests = enterTests();
  private readonly defined = new Set<Runnable>();
  private readonly ids = new Map<Runnable, TestId & { declaredSkip: boolean }>();
  private readonly nameTest = testNamer();
  private readonly definers = new Set<string>();
  private readonly unsettledSuites = new Set<{ file: string | null; title: string }>();
  private loading: string | null = null;
  private started?: Runner;

  constructor({ suite, version }: Mocha) {
    reportLateError = undefined;
    this.unit = new Unit().begin('mocha', version);
    suite.eachTest((test) => this.defined.add(test));
    suite.on('pre-require', (context: Record<string, Describe | undefined>, file: string) => {
      this.loading = file;
      this.unit.emit({ type: 'file', file, state: 'loaded' });
      for (const name of ['describe', 'context', 'suite']) {
        const describe = context[name];
        if (typeof describe === 'function') context[name] = this.watchingBodies(describe);
      }
    });
  }

  addTest(test: Runnable): void {
    if (this.started) this.announce([test], this.started);
    else this.defined.add(test);
  }

  /** Mocha credits a top-level test or suite to the file it is loading, which may only have imported it. */
  noteDefiner(): void {
    for (const file of callingFiles()) {
      if (file === this.loading) return;
      if (!this.definers.has(file)) this.unit.queue({ type: 'imported', file });
      this.definers.add(file);
    }
  }

  failToLoad(error: unknown): void {
    this.unit.queue({ type: 'error', file: this.loading, message: describeError(error) });
    this.end();
  }

  follow(runner: Runner): void {
    runner.prependOnceListener('start', () => this.select(runner));
    // First, since a later listener may exit.
    runner.prependOnceListener('end', () => this.end());
    // A dry run reports passes for tests that it never calls.
    if (runner._opts?.dryRun) return;
    runner.on('test', (test: Runnable) => {
      const { file, test: name } = this.idOf(test);
      this.unit.emit({ type: 'start', file, test: name });
    });
    runner.on('pass', (test: Runnable) =>
      this.result(test, test.currentRetry() > 0 ? 'passed_on_retry' : 'passed'),
    );
    runner.on('pending', (test: Runnable) =>
      this.result(test, this.idOf(test).declaredSkip ? 'skipped' : 'skipped_at_runtime'),
    );
    runner.on('fail', (runnable: Runnable, error: unknown) => {
      const message = describeError(error);
      if (runnable.type === 'test') this.result(runnable, 'failed', message);
      else
        this.unit.emit({ type: 'error', file: fileOf(runnable), message: `${runnable.title}: ${message}` });
    });
  }

  /** By now `.only` has pruned the tree. */
  private select(runner: Runner): void {
    const kept = new Set<Runnable>();
    runner.suite.eachTest((test) => kept.add(test));
    this.unit.filters({
      grep: runner._grep !== runner._defaultGrep && runner._grep.source,
      invert: runner._invert,
      'dry-run': runner._opts?.dryRun,
      only: [...this.defined].some((test) => !kept.has(test)),
    });
    this.started = runner;
    this.announce(new Set([...this.defined, ...kept]), runner, kept);
  }

  private announce(tests: Iterable<Runnable>, runner: Runner, kept?: Set<Runnable>): void {
    const byFile = new Map<string | null, FoundTest[]>();
    for (const test of tests) {
      const { file, test: name } = this.idOf(test);
      const deselected =
        kept?.has(test) === false
          ? { reason: 'another test has .only', filter: 'only' }
          : filteredBy(runner, test);
      if (!byFile.has(file)) byFile.set(file, []);
      byFile.get(file)?.push({ test: name, deselected });
    }
    for (const [file, found] of byFile) this.unit.emit({ type: 'found', file, tests: found });
  }

  private result(test: Runnable, state: ResultState, message?: string): void {
    const { file, test: name } = this.idOf(test);
    this.unit.emit({ type: 'result', file, test: name, state, message });
  }

  private end(): void {
    for (const { file, title } of this.unsettledSuites) {
      const message = `The async body of describe "${title}" had not finished, and mocha does not wait for the tests that it defines.`;
      this.unit.queue({ type: 'error', file, message });
    }
    this.unit.emit({ type: 'end' });
    this.leaveTests();
    reportLateError = (error) => this.unit.emit({ type: 'error', file: null, message: describeError(error) });
  }

  private idOf(attempt: Runnable): TestId & { declaredSkip: boolean } {
    const test = attempt.retriedTest?.() ?? attempt;
    let id = this.ids.get(test);
    if (!id) {
      const file = fileOf(test);
      this.ids.set(
        test,
        (id = { file, test: this.nameTest(file, test.titlePath()), declaredSkip: test.isPending() }),
      );
    }
    return id;
  }

  private watchingBodies(describe: Describe): Describe {
    const watch = (title: string, result: unknown): unknown => {
      if (!(result instanceof Promise)) return result;
      const suite = { file: this.loading, title };
      this.unsettledSuites.add(suite);
      return result.finally(() => this.unsettledSuites.delete(suite));
    };
    const watching = (body: unknown, title: string): unknown =>
      typeof body === 'function'
        ? new Proxy(body, { apply: (...call) => watch(title, Reflect.apply(...call)) })
        : body;
    return new Proxy(describe, {
      apply: (target, self, [title, body, ...rest]: [string, unknown]): unknown =>
        Reflect.apply(target, self, [title, watching(body, title), ...rest]),
    });
  }
}

function filteredBy(runner: Runner, test: Runnable): FoundTest['deselected'] {
  if (runner._opts?.dryRun) return { reason: 'a dry run runs nothing', filter: 'dry-run' };
  const matches = test.fullTitle().search(runner._grep) >= 0;
  return matches === Boolean(runner._invert) ? { reason: 'name filter', filter: 'grep' } : undefined;
}

const fileOf = (item: Runnable | Suite): string | null =>
  item.file ?? (item.parent ? fileOf(item.parent) : null);
