import { MochaRun } from './mocha-run.ts';
import type { Mocha, MochaExports, Runner, Suite } from './mocha-types.ts';
import { isInsideTest } from './nesting.ts';
import { around, hasMethods, unsupported } from './patch.ts';
import { describeError, Unit } from './unit.ts';

const runs = new WeakMap<Suite, MochaRun>();
let hasBegun = false;

/** Patches the copy of mocha that was just loaded, in the main process or a worker. */
export function observeMocha(exports: MochaExports): MochaExports {
  const { prototype, Runner, Suite } = exports;
  // Other packages have a lib/mocha.js too.
  if (!Runner || !Suite) return exports;
  if (
    !hasMethods(prototype, 'ui', 'run', 'loadFiles', 'loadFilesAsync') ||
    !hasMethods(Suite.prototype, 'addTest', 'addSuite', 'eachTest')
  ) {
    new Unit().emit(unsupported('mocha'));
    return exports;
  }
  // The constructor calls it.
  around(prototype, 'ui', (mocha, call) => {
    if (!hasBegun && !isInsideTest()) process.once('exit', (code) => reportEmptyExit(mocha, code));
    return call();
  });
  around(prototype, 'loadFiles', (mocha, call) => {
    runOf(mocha);
    return call();
  });
  around(prototype, 'loadFilesAsync', (mocha, call) => {
    const run = runOf(mocha);
    return call().catch((error: unknown) => {
      run?.failToLoad(error);
      throw error;
    });
  });
  around(prototype, 'run', (mocha, call) => {
    // With --parallel, the workers report the tests.
    if (mocha.options.parallel && !runs.has(mocha.suite) && !isInsideTest())
      return observeParallel(mocha, call);
    runOf(mocha);
    return call();
  });
  around(Runner.prototype, 'run', (runner, call) => {
    runs.get(runner.suite)?.follow(runner);
    return call();
  });
  around(Suite.prototype, 'addTest', (suite, call, test) => {
    const result = call();
    runs.get(rootOf(suite))?.addTest(test);
    runs.get(suite)?.noteDefiner();
    return result;
  });
  around(Suite.prototype, 'addSuite', (suite, call) => {
    runs.get(suite)?.noteDefiner();
    return call();
  });
  return exports;
}

/** None for a run that a test starts. */
function runOf(mocha: Mocha): MochaRun | undefined {
  hasBegun = true;
  if (!isInsideTest()) runs.set(mocha.suite, new MochaRun(mocha));
  return runs.get(mocha.suite);
}

/** When it finds no test file, mocha exits before it loads or runs anything. */
function reportEmptyExit({ version }: Mocha, code: number): void {
  if (!hasBegun && code !== 0) new Unit().begin('mocha', version).emit({ type: 'end' });
}

const rootOf = (suite: Suite): Suite => (suite.parent ? rootOf(suite.parent) : suite);

function observeParallel(mocha: Mocha, run: () => Runner): Runner {
  hasBegun = true;
  const unit = new Unit().begin('mocha', mocha.version);
  return run()
    .on('fail', ({ title, file }: { title: string; file?: string }, error: unknown) => {
      if (title === 'Uncaught error outside test suite')
        unit.emit({ type: 'error', file: file ?? null, message: describeError(error) });
    })
    .once('end', () => unit.emit({ type: 'end' }));
}
