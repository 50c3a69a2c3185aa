import { JestFile, type CircusEvent, type CircusState, type FileResult } from './jest-file.ts';
import { enterTests, isInsideTest } from './nesting.ts';
import { hasMethods, unsupported } from './patch.ts';
import { describeError, testNamer, Unit } from './unit.ts';

interface Core {
  getVersion?: () => string;
  runCLI: (
    argv: Record<string, unknown>,
    projects: unknown,
  ) => Promise<{ results: { testResults: FileResult[] } }>;
}

interface ProjectConfig {
  rootDir: string;
  displayName?: { name: string };
}

interface Environment {
  global: Record<symbol, unknown> & { process: NodeJS.Process };
  handleTestEvent?: (event: CircusEvent, state: CircusState) => unknown;
}

type Adapter = (
  globalConfig: { collectTests?: boolean },
  config: ProjectConfig,
  environment: Environment,
  runtime: unknown,
  file: string,
) => Promise<FileResult>;

const OBSERVED = 'tegateObserved';
const RUNS_NO_TESTS = ['listTests', 'showConfig', 'clearCache', 'collectTests'];
const FILTERS = [
  'shard',
  'testNamePattern',
  'testPathPattern',
  'testPathPatterns',
  'testPathIgnorePatterns',
  'selectProjects',
  'ignoreProjects',
  'onlyChanged',
  'changedSince',
  'onlyFailures',
  'findRelatedTests',
];

/** In jest's main process: the start and end of the run, and the files that failed as a whole. */
export function observeCore(core: Core): Core {
  if (!hasMethods(core, 'runCLI')) {
    new Unit().emit(unsupported('jest'));
    return core;
  }
  const runCLI: Core['runCLI'] = async (argv, projects) => {
    if (isInsideTest() || RUNS_NO_TESTS.some((name) => argv[name])) return core.runCLI(argv, projects);
    const unit = new Unit().begin('jest', core.getVersion?.());
    unit.filters({ paths: argv._, ...Object.fromEntries(FILTERS.map((name) => [name, argv[name]])) });
    const stop = (message: string): void => {
      unit.queue({ type: 'error', file: null, message });
      unit.emit({ type: 'end' });
    };
    // With --bail, or with no test files, jest exits from inside.
    const onExit = (code: number): void =>
      code === 0 ? unit.flush() : stop(`jest gave up with exit code ${code}.`);
    process.once('exit', onExit);
    try {
      const outcome = await core.runCLI(argv, projects);
      for (const result of outcome.results.testResults) reportFile(unit, result);
      unit.emit({ type: 'end' });
      return outcome;
    } catch (error) {
      stop(describeError(error));
      throw error;
    } finally {
      process.off('exit', onExit);
    }
  };
  return Object.defineProperty({ ...core, runCLI }, '__esModule', { value: true });
}

/** Before jest had a core, its CLI ran the tests. */
export function observeCli(cli: object): object {
  if (hasMethods(cli, 'runCLI') && !isInsideTest()) new Unit().emit(unsupported('jest'));
  return cli;
}

function reportFile(
  unit: Unit,
  {
    testFilePath: file,
    testExecError,
    failureMessage,
    testResults,
    [OBSERVED]: observed,
  }: FileResult & { [OBSERVED]?: true },
): void {
  if (testExecError)
    unit.queue({
      type: 'error',
      file,
      message: describeError(testExecError.message ? testExecError : failureMessage),
    });
  // Other runners, such as jest-jasmine2 and jest-runner-eslint, are only heard of here.
  else if (!observed) reportUnobserved(unit, file, testResults);
}

function reportUnobserved(unit: Unit, file: string, results: FileResult['testResults']): void {
  const nameTest = testNamer();
  for (const { ancestorTitles = [], title, status, failureMessages = [] } of results) {
    const test = nameTest(file, [...ancestorTitles, title]);
    const state = status === 'passed' || status === 'failed' ? status : 'skipped_at_runtime';
    unit.queue({ type: 'result', file, test, state, message: failureMessages[0] });
  }
}

/** Wherever jest-circus runs a file: in a worker, or in the main process. */
export function observeCircus(exports: Adapter | { default: Adapter }): typeof exports {
  const adapter = typeof exports === 'function' ? exports : exports.default;
  const observed: Adapter = async (...args) => {
    const [{ collectTests }, { displayName }, environment, , path] = args;
    if (isInsideTest() || collectTests) return adapter(...args);
    const file = new JestFile(path, displayName?.name, environment.global);
    const ownHandler = environment.handleTestEvent?.bind(environment);
    // An environment's own handler may still skip a test, so it goes first.
    environment.handleTestEvent = (event, state) => {
      const handled = ownHandler?.(event, state);
      if (handled instanceof Promise) return handled.then(() => file.handle(event, state));
      file.handle(event, state);
      return handled;
    };
    enterTests(environment.global.process.env);
    const leaveTests = enterTests();
    try {
      const result = await adapter(...args);
      file.complete();
      return Object.assign(result, { [OBSERVED]: true });
    } catch (error) {
      file.fail(error);
      throw error;
    } finally {
      leaveTests();
    }
  };
  return typeof exports === 'function'
    ? observed
    : Object.defineProperty({ default: observed }, '__esModule', { value: true });
}
