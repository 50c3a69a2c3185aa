import { posix } from 'node:path';
import { globMatcher } from '../model/globs.ts';
import type { Suite } from '../model/policy.ts';
import { scriptsOf } from './package-scripts.ts';
import type { RunContext, Runner } from './probes/runner.ts';
import { runners } from './probes/runners.ts';

const EXCLUDING_OPTION = /--\S*(ignore|exclude)\S*?[ =]+\S+/gi;

/** The files that another suite names in `files`, or gives to its runner as in `mocha test/integration`. */
export async function filesOfOthers(
  own: Suite,
  others: Suite[],
  files: string[],
  context: RunContext,
): Promise<Set<string>> {
  const named = others.flatMap((other) => (other.files ? files.filter(globMatcher(other.files)) : []));
  const claimed = new Set(named);
  const conventional = others.filter((other) => !other.files && other.runner !== 'exit-code');
  for (const runner of conventional.length > 0 ? runners : []) {
    const shared = new Set(argumentsTo(runner, own, context.dir));
    const paths = conventional
      .flatMap((other) => argumentsTo(runner, other, context.dir))
      .filter((word) => /^(\.\/)?[\w@*]/.test(word) && !shared.has(word));
    const candidates = files.filter(globMatcher(paths.flatMap((path) => [path, posix.join(path, '**')])));
    if (candidates.length === 0) continue;
    const unrun = { cwds: [''], filesWithTests: [], loaded: new Set<string>() };
    for (const file of await runner.testFiles({ ...context, ...unrun, candidates })) claimed.add(file);
  }
  return claimed;
}

function argumentsTo(runner: Runner, suite: Suite, dir: string): string[] {
  return scriptsOf(suite.run, dir)
    .flatMap((script) => script.split(/[;&|]/))
    .flatMap((command) => {
      const call = runner.command?.exec(command);
      const rest = call ? command.slice(call.index + call[0].length) : '';
      return rest.replace(EXCLUDING_OPTION, '').split(/[\s'"]+/);
    });
}
