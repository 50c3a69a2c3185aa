import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { around, hasMethods, trapAssignment, unsupported } from './patch.ts';
import { Unit } from './unit.ts';
import { VitestRun, type Vitest } from './vitest-run.ts';
import type { FileTask } from './vitest-tasks.ts';

/** Listens to what vitest tells its reporters. A --reporter flag would replace those of the user's config. */
export function observeVitest(script: string): void {
  const installed = vitestOf(script);
  if (!installed) return;
  const { dir, version } = installed;
  if (parseInt(version) >= 5) {
    // Once the preload is over and the module loader is ready.
    process.nextTick(
      () =>
        void exportedPrototype(dir)
          .catch(() => undefined)
          .then((prototype) => listen(prototype, version)),
    );
    return;
  }
  // Not every earlier version exports its class.
  trapAssignment(Object.prototype, 'mode', (instance) => {
    const isVitest = instance.constructor?.name === 'Vitest';
    if (isVitest) listen(instance, version);
    return isVitest;
  });
}

/** From the very chunk that the command imports, so that it cannot start a run first. */
async function exportedPrototype(dir: string): Promise<unknown> {
  const chunks = join(dir, 'dist/chunks');
  const chunk = readdirSync(chunks).find((name) => /^cli-api\..*js$/.test(name)) ?? '';
  const exports = (await import(pathToFileURL(join(chunks, chunk)).href)) as Record<
    string,
    { name?: string; prototype?: unknown } | undefined
  >;
  return Object.values(exports).find((value) => value?.name === 'Vitest')?.prototype;
}

function listen(target: unknown, version: string): void {
  if (!hasMethods(target, 'report')) return new Unit().emit(unsupported('vitest'));
  let run: VitestRun | undefined;
  // Each pair has the event's name up to vitest 3, and from 3 on.
  around(target as Vitest, 'report', (vitest, call, event, first, second) => {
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
function vitestOf(script: string): { dir: string; version: string } | undefined {
  try {
    const dir = dirname(realpathSync(script));
    const { name, version } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')) as {
      name?: string;
      version: string;
    };
    return name === 'vitest' ? { dir, version } : undefined;
  } catch {
    return undefined;
  }
}
