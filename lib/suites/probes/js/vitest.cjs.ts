import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { around, hasMethods, trapAssignment, unsupported } from './patch.ts';
import { Unit } from './unit.ts';
import { VitestRun, type Vitest } from './vitest-run.ts';
import type { FileTask } from './vitest-tasks.ts';

/** Listens to what vitest tells its reporters. A --reporter flag would replace those of the user's config. */
export function observeVitest(script: string): void {
  const version = versionBeside(script);
  if (!version) return;
  trapAssignment(Object.prototype, parseInt(version) < 5 ? 'mode' : '_testRun', (instance) => {
    if (instance.constructor?.name !== 'Vitest') return false;
    if (hasMethods(instance, 'report')) listen(instance as Vitest, version);
    else new Unit().emit(unsupported('vitest'));
    return true;
  });
}

function listen(vitest: Vitest, version: string): void {
  let run: VitestRun | undefined;
  // Each pair has the event's name up to vitest 3, and from 3 on.
  around(vitest, 'report', (_vitest, call, event, first, second) => {
    if (event === 'onPathsCollected' || event === 'onTestRunStart') run ??= new VitestRun(vitest, version);
    else if (event === 'onCollected')
      (first as FileTask[] | undefined)?.forEach((file) => run?.collect(file));
    else if (event === 'onTestModuleCollected') run?.collect((first as { task: FileTask }).task);
    else if (event === 'onTaskUpdate') run?.update(first as [string][]);
    else if (event === 'onFinished' || event === 'onTestRunEnd') {
      run?.end(second as unknown[] | undefined);
      run = undefined;
    }
    return call();
  });
}

/** None if the script is not vitest's own. */
function versionBeside(script: string): string | undefined {
  try {
    const manifest = readFileSync(join(realpathSync(script), '../package.json'), 'utf8');
    const { name, version } = JSON.parse(manifest) as { name?: string; version?: string };
    return name === 'vitest' ? version : undefined;
  } catch {
    return undefined;
  }
}
