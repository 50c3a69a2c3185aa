import { posix } from 'node:path';
import type { NodePackage, NodeProject } from '../../suites/checkout/projects/node.ts';
import { shellQuote } from '../../system/text.ts';
import { program } from './recognise-runner.ts';
import { calledScripts, reachedSteps, stepsOfScript } from './script-steps.ts';

const WATCHES = program('jest|vitest|_?mocha|ava|node|tsx|tap|react-scripts|craco');
// These judge the day's advisories or a service's uptime, not the commit.
const NEEDS_A_SERVICE = /\b(npm|pnpm|yarn)\b.* audit\b|^(npx )?(aud|codecov|snyk)\b|(^|\| *)coveralls\b/;
const TAP_FORMATTER = /\s*\|\s*(npx )?(tap-[\w-]+|faucet|tnyan|colortape)\b[^|]*$/;

/**
 * The command that runs a test script once, with TAP output if that is how it is counted. It calls the
 * script where it can, and spells out its steps only where one of them has to change.
 */
export function testCommand(
  project: NodeProject,
  { folder, scripts }: NodePackage,
  name: string,
  asTap: boolean,
): string {
  const call = (script: string): string =>
    `${project.program} ${script === 'test' && project.manager !== 'bun' ? '' : 'run '}${script}`;
  const mend = (step: string): string =>
    calledScripts(scripts, step).length === 0 ? mended(step, asTap) : step;
  const needsMending = (steps: string[]): boolean =>
    reachedSteps(scripts, steps).some((step) => mend(step) !== step);
  const spellOut = (script: string, above: string[]): string[] =>
    stepsOfScript(scripts, script).flatMap((step) => {
      const called = calledScripts(scripts, step).filter((each) => !above.includes(each));
      if (called.length === 0 || !needsMending([step])) return mend(step) || [];
      // What stands before a lone call, such as `nyc` or `TZ=UTC`, still applies.
      const before = called.length === 1 ? (/^(.*?)\b(?:npm|pnpm|yarn|bun) /.exec(step)?.[1] ?? '') : '';
      return called.flatMap((each) => spellOut(each, [...above, each])).map((inner) => before + inner);
    });

  const steps = stepsOfScript(scripts, name);
  if (!needsMending(steps)) return call(name);
  const [last = '', earlier] = [steps.at(-1), steps.slice(0, -1)];
  // A package manager hands further arguments to the script's last command.
  if (mend(last) === `${last} --tap` && !scripts[`post${name}`] && !needsMending(earlier)) {
    return `${call(name)}${project.manager === 'npm' ? ' --' : ''} --tap`;
  }
  return withLocalPrograms(project, folder, spellOut(name, [name]).join(' && '));
}

function mended(step: string, asTap: boolean): string {
  if (NEEDS_A_SERVICE.test(step)) return '';
  const once = WATCHES.test(step)
    ? step
        .replace(/ --(watch(All)?(=true)?|ui)(?=\s|$)/g, '')
        .replace(/\bvitest (watch|dev)\b/, 'vitest run')
        .replace(/(?<=\b(?:_?mocha|ava|vitest)\b.*) -w(?=\s|$)/, '')
    : step;
  if (!asTap) return once;
  const plain = once.replace(TAP_FORMATTER, '');
  if (program('ava').test(plain) && !/ (--tap|-t)\b/.test(plain)) return `${plain} --tap`;
  return program('tap').test(plain) && !/ (--reporter|-R)[ =]?tap\b/.test(plain)
    ? `${plain} --reporter=tap`
    : plain;
}

// `npm exec --call` would do, but it breaks any `npx` inside the command.
function withLocalPrograms(project: NodeProject, folder: string, command: string): string {
  if (project.manager === 'yarn-berry') return `${project.program} exec ${shellQuote(command)}`;
  const tops = new Set(['', posix.relative(folder, project.folder)]);
  const bins = [...tops].map((top) => `$PWD/${posix.join(top, 'node_modules/.bin')}:`).join('');
  return `export PATH="${bins}$PATH" && ${command}`;
}
