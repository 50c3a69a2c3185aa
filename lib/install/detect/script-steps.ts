import picomatch from 'picomatch';
import { parse } from 'unbash';

type Scripts = Record<string, string>;

const CALL =
  /\b(?:npm|pnpm|yarn|bun)(?: -s| --silent)?(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)|\bnode --run ([\w:.-]+)/g;
const RUN_MANY = /\b(?:run-[sp]|npm-run-all2?|concurrently) (.*)/;

/** The commands of an `a && b` chain. Any other script is one step, since its parts mean nothing apart. */
export function stepsOf(script: string): string[] {
  const [first, ...others] = parse(script).commands;
  if (
    first?.command.type !== 'AndOr' ||
    first.background ||
    others.length > 0 ||
    first.command.operators.includes('||')
  ) {
    return first ? [script.trim()] : [];
  }
  return first.command.commands.map(({ pos, end }) => script.slice(pos, end));
}

/** A script with the `pre` and `post` scripts that run around it. */
export const stepsOfScript = (scripts: Scripts, name: string): string[] =>
  [`pre${name}`, name, `post${name}`].flatMap((each) =>
    Object.hasOwn(scripts, each) ? stepsOf(scripts[each] ?? '') : [],
  );

/** The scripts that one command calls. */
export function calledScripts(scripts: Scripts, step: string): string[] {
  const direct = [...step.matchAll(CALL)].map(([, name, viaNode]) =>
    name === 't' ? 'test' : (name ?? viaNode),
  );
  const patterns = (RUN_MANY.exec(step)?.[1]?.match(/[\w:*.-]+/g) ?? []).map((word) =>
    word.replace(/^npm:/, ''),
  );
  const listed = patterns
    .filter(Boolean)
    .flatMap((pattern) => Object.keys(scripts).filter((name) => picomatch.isMatch(name, pattern)));
  return [...direct, ...listed].filter(
    (name): name is string => name !== undefined && Object.hasOwn(scripts, name),
  );
}

/** Some commands, and all that they reach through scripts. */
export function reachedSteps(scripts: Scripts, steps: string[]): string[] {
  const reached = new Set(steps);
  for (const step of reached) {
    for (const next of calledScripts(scripts, step).flatMap((name) => stepsOfScript(scripts, name)))
      reached.add(next);
  }
  return [...reached];
}

/** The command without the names of the scripts that it calls, which may look like a runner's. */
export const withoutCalls = (scripts: Scripts, step: string): string =>
  step.replace(CALL, (call) => (calledScripts(scripts, call).length > 0 ? '' : call));
