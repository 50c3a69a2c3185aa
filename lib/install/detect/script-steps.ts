import picomatch from 'picomatch';

type Scripts = Record<string, string>;

const CALL =
  /\b(?:npm|pnpm|yarn|bun)(?: -s| --silent)?(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)|\bnode --run ([\w:.-]+)/g;
const RUN_MANY = /\b(?:run-[sp]|npm-run-all2?|concurrently) (.*)/;

/** The commands of an `a && b` chain. A quoted `&&` is part of its command. */
export const stepsOf = (script: string): string[] =>
  (script.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\([^()]*\)|&(?!&)|[^&])+/g) ?? [])
    .map((step) => step.replace(/^&/, '').trim())
    .filter(Boolean);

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
