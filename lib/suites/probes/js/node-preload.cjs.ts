// Every Node process of a suite loads this, so it only sets triggers. A probe is loaded when its runner is.
import { AsyncResource, executionAsyncResource } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { delimiter } from 'node:path';
import { isInsideTest, shimFolder, withoutShim } from './nesting.ts';
import { around, trapAssignment } from './patch.ts';

interface Probes {
  mocha: typeof import('./mocha.cjs.ts');
  jest: typeof import('./jest.cjs.ts');
  vitest: typeof import('./vitest.cjs.ts');
  nodetest: typeof import('./nodetest.cjs.ts');
}

interface LoadingModule {
  exports: never;
  load(filename: string): void;
}

const load = createRequire(__filename);
const probe = <Name extends keyof Probes>(name: Name): Probes[Name] => load(`./${name}.cjs`) as Probes[Name];

const MODULE_TRIGGERS: [RegExp, (exports: never) => unknown][] = [
  [/[\\/]lib[\\/]mocha\.c?js$/, (exports) => probe('mocha').observeMocha(exports)],
  [/[\\/]@jest[\\/]core[\\/]build[\\/](index|jest)\.js$/, (exports) => probe('jest').observeCore(exports)],
  [/[\\/]jest-cli[\\/]build[\\/]cli[\\/]index\.js$/, (exports) => probe('jest').observeCli(exports)],
  [/[\\/]jest-circus[\\/](build[\\/])?runner\.js$/, (exports) => probe('jest').observeCircus(exports)],
];

function watchForRunners(): void {
  around(Module.prototype as unknown as LoadingModule, 'load', (module, call, filename) => {
    call();
    const trigger = MODULE_TRIGGERS.find(([pattern]) => pattern.test(filename));
    if (trigger) module.exports = trigger[1](module.exports) as never;
  });
  watchForNodeTest();
  const script = process.argv[1] ?? '';
  if (process.env.NODE_TEST_CONTEXT) probe('nodetest').beginTestFile(script);
  else if (/[\\/]vitest(\.mjs)?$/.test(script)) probe('vitest').observeVitest(script);
  keepShimFirst(script);
}

/** node:test hides its Test class, which extends AsyncResource. */
function watchForNodeTest(): void {
  const observe = (test: object): boolean => {
    probe('nodetest').observeTestClass(test);
    return true;
  };
  // Without process isolation, preloads run inside the root test.
  const scope = process.execArgv.includes('--test') ? executionAsyncResource() : {};
  if ('runOnlySubtests' in scope) observe(scope);
  else trapAssignment(AsyncResource.prototype, 'runOnlySubtests', observe);
}

/** The `node` shim restores the preload where a script sets NODE_OPTIONS. It takes itself off PATH. */
function keepShimFirst(script: string): void {
  const shim = shimFolder(__dirname);
  if (isInsideTest() || !existsSync(shim)) return;
  const first = (path = ''): string => `${shim}${delimiter}${withoutShim(path, __dirname)}`;
  process.env.PATH = first(process.env.PATH);
  if (!/yarn[^\\/]*$/.test(script)) return;
  // Yarn puts a `node` of its own in front.
  const { ChildProcess } = load('node:child_process') as typeof import('node:child_process');
  const child = ChildProcess.prototype as unknown as { spawn(options: { envPairs?: string[] }): unknown };
  around(child, 'spawn', (_child, call, options) => {
    options.envPairs = options.envPairs?.map((pair) =>
      pair.startsWith('PATH=') ? `PATH=${first(pair.slice(5))}` : pair,
    );
    return call();
  });
}

if (!isInsideTest()) watchForRunners();
