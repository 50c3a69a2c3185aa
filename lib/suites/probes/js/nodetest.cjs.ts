import { AsyncResource } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isInsideTest } from './nesting.ts';
import type { Test } from './node-test-model.ts';
import { NodeTestRun } from './node-test-run.ts';
import { around, hasMethods, unsupported } from './patch.ts';
import { Unit } from './unit.ts';

const runsManyFiles = process.execArgv.includes('--test');
let run: NodeTestRun | undefined;

/** In a process that `node --test` started for one file, which may fail before it loads node:test. */
export function beginTestFile(file: string): void {
  run = new NodeTestRun(file);
}

/**
 * Patches node:test's own class, in the process that runs the tests. Reporters would not do: they clash with
 * the user's, lose events on an exit, and from Node 22 never hear of filtered tests.
 */
export function observeTestClass(instance: object): void {
  let prototype = instance as Test;
  while (Object.getPrototypeOf(prototype) !== AsyncResource.prototype)
    prototype = Object.getPrototypeOf(prototype) as Test;
  if (!hasMethods(prototype, 'createSubtest', 'run', 'postRun')) {
    if (run || !isInsideTest()) new Unit().emit(unsupported('node:test'));
    return;
  }
  around(prototype, 'createSubtest', (_parent, call, kind) => {
    // It stands for a child process, which reports for itself.
    if (kind.name === 'FileTest') return call();
    if (!run && !isInsideTest()) run = new NodeTestRun(runsManyFiles ? null : process.argv[1]);
    const test = call();
    if (standsForFile(test)) run?.addPlaceholder(test);
    else run?.add(test);
    return test;
  });
  around(prototype, 'run', (test, call) => {
    run?.start(test);
    return call();
  });
  around(prototype, 'postRun', (test, call) => {
    // Before the call, which goes on to start the next test; after it for a parent, which its subtests may fail.
    if (test.subtests.length === 0) run?.finish(test);
    call();
    run?.finish(test);
  });
}

/** Without process isolation, a file that defines no tests is given one. */
const standsForFile = ({ name, loc }: Test): boolean =>
  runsManyFiles && (loc ? loc.line === 1 && loc.file === resolve(name) : existsSync(name));
