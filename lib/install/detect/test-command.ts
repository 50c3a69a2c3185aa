import { posix } from 'node:path';
import type { NodePackage, NodeProject } from '../../suites/checkout/projects/node.ts';
import { shellQuote } from '../../system/text.ts';
import { program } from './recognise-runner.ts';
import { calledScripts, reachedSteps, stepsOf, stepsOfScript } from './script-steps.ts';

const WATCHES = program('jest|vitest|_?mocha|ava|node|tsx|tap|react-scripts|craco');
// These judge the day's advisories or a service's uptime, not the commit.
const NEEDS_A_SERVICE = /^(npx )?((npm|pnpm|yarn)(@"[^"]*"|@\S+)? audit|aud|codecov|coveralls|snyk)\b[^;]*$/;
const MOCHA = program('_?mocha');
const UPLOAD = /\s*\|\s*(coveralls|codecov)\b[^|;]*$/;
const TAP_FORMATTER = /\s*\|\s*(npx )?(tap-[\w-]+|faucet|tnyan|colortape)\b[^|;]*$/;
// A call of one script: what stands before it (`nyc`, `TZ=UTC`), and the arguments that it hands on.
const LONE_CALL =
  /^(.*?)\b(?:npm|pnpm|yarn|bun|node)(?: -s| --silent| (?:--)?run(?:-script)?)* [\w:.-]+(?: -s| --silent)?(?: --(?= |$))?(.*)/s;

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
  const call = `${project.program} ${name === 'test' && project.manager !== 'bun' ? '' : 'run '}${name}`;
  const mend = (step: string): string =>
    calledScripts(scripts, step).length === 0 ? mended(step, asTap) : withoutWatch(step);
  const needsMending = (steps: string[]): boolean =>
    reachedSteps(scripts, steps).some((step) => mend(step) !== step);

  const spellOutStep = (step: string, above: string[]): string[] => {
    const called = calledScripts(scripts, step).filter((each) => !above.includes(each));
    if (!needsMending(called.flatMap((each) => stepsOfScript(scripts, each)))) return [mend(step)];
    if (/^(run-[sp]|npm-run-all)/.test(step)) return called.map((each) => spellOut(each, above));
    const [, before, after] = (called.length === 1 && !/[;|]/.test(step) && LONE_CALL.exec(step)) || [];
    return before === undefined ? [step] : called.map((each) => spellOut(each, above, before, after));
  };
  const spellOut = (script: string, above: string[], before = '', after = ''): string =>
    chain(
      [`pre${script}`, script, `post${script}`].map((each) => {
        const steps = stepsOf((scripts[each] ?? '') + (each === script ? after : ''));
        const text = chain(steps.flatMap((step) => spellOutStep(before + step, [...above, script])));
        // In a longer chain, these would reach beyond the script that they belong to.
        return /\|\||;|\bcd /.test(scripts[each] ?? '') && text ? `(${text})` : text;
      }),
    );

  const steps = stepsOfScript(scripts, name);
  if (!needsMending(steps)) return call;
  const [last = '', earlier] = [steps.at(-1), steps.slice(0, -1)];
  // A package manager hands further arguments to the script's last command.
  if (
    /^ava\b[^;|&]*$/.test(last) &&
    mend(last) === last.replace('ava', 'ava --tap') &&
    !scripts[`post${name}`] &&
    !needsMending(earlier)
  ) {
    return `${call}${project.manager === 'npm' ? ' --' : ''} --tap`;
  }
  return withLocalPrograms(project, folder, spellOut(name, []));
}

const chain = (commands: string[]): string => commands.filter(Boolean).join(' && ');

const withoutWatch = (step: string): string =>
  step
    .replace(/ --(watch(All)?(=true)?|ui)(?=\s|$)/g, '')
    .replace(/\bvitest (watch|dev)\b/, 'vitest run')
    .replace(/(?<=\b(?:_?mocha|ava|vitest)\b.*) -w(?=\s|$)/, '');

function mended(step: string, asTap: boolean): string {
  if (NEEDS_A_SERVICE.test(step)) return '';
  const once = (WATCHES.test(step) ? withoutWatch(step) : step).replace(UPLOAD, '');
  if (!asTap) return once;
  const plain = once.replace(TAP_FORMATTER, '');
  if (/ (--tap|-t|(--reporter|-R)[ =]?tap)\b/.test(plain)) return plain;
  if (MOCHA.test(plain)) return `${plain.replace(/ (--reporter|-R)[ =]\S+/, '')} --reporter tap`;
  return plain.replace(program('ava'), '$& --tap').replace(program('tap'), '$& --reporter=tap');
}

// `npm exec --call` would do, but it breaks any `npx` inside the command.
function withLocalPrograms(project: NodeProject, folder: string, command: string): string {
  if (project.manager === 'yarn-berry') return `${project.program} exec ${shellQuote(command)}`;
  const tops = new Set(['', posix.relative(folder, project.folder)]);
  const bins = [...tops].map((top) => `$PWD/${posix.join(top, 'node_modules/.bin')}:`).join('');
  return `export PATH="${bins}$PATH" && ${command}`;
}
