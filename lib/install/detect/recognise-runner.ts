import { posix } from 'node:path';
import type { ProjectFiles } from '../../suites/checkout/projects/project-files.ts';
import type { DetectedSuite } from './detected-suite.ts';

export type Recognised = Pick<DetectedSuite, 'runner' | 'tool'>;

export const UNRECOGNISED: Recognised = { runner: 'exit-code', tool: null };

/** Matches a program by name, also at the end of a path or as a script of that name. */
export const program = (names: string): RegExp =>
  new RegExp(`(?<![\\w.=:@-])(?:${names})(?:\\.[cm]?js)?(?=$|[\\s"');&|])`, 'm');

const COMMANDS: [tool: string, runner: Recognised['runner'], pattern: RegExp][] = [
  ['vitest', 'auto', program('vitest')],
  ['jest', 'auto', program('jest|(?:react-scripts|kcd-scripts|craco|react-app-rewired|tsdx|dts) test')],
  ['mocha', 'auto', program('_?mocha|ts-mocha')],
  ['node:test', 'auto', program('borp|(?:node|tsx) [^&|;\\n]*--test|(?:node|tsx) --test')],
  ['pytest', 'auto', program('pytest')],
  ['go test', 'auto', program('go test|gotestsum')],
  ['cargo test', 'auto', program('cargo test')],
  ['ava', 'tap', program('ava')],
  ['tape', 'tap', program('tape')],
  ['tap', 'tap', program('tap')],
];
const IMPORTS: [tool: string, runner: Recognised['runner'], pattern: RegExp][] = [
  ['node:test', 'auto', /["'](node:test|--test)["']/],
  ['tape', 'tap', /(from|require\()\s*["']tape["']/],
];
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

/** The runner that shell commands start, directly or through the scripts and make targets that they name. */
export function recogniseRunner(files: ProjectFiles, folder: string, commands: string[]): Recognised {
  const named = commands.flatMap((command) => namedFiles(files, folder, command));
  const shellScripts = named.map((path) => files.text('.', path)).filter((text) => /^#!.*sh\b/.test(text));
  const plainScripts = named.filter((path) => path.endsWith('.sh')).map((path) => files.text('.', path));
  const recipes = commands.flatMap((command) => makeRecipes(files, folder, command));
  const shell = [...commands, ...shellScripts, ...plainScripts, ...recipes]
    .join('\n')
    .replace(/^\s*#.*/gm, '');
  const entries = named.filter((path) => SCRIPT_FILE.test(path));
  const code = [...entries, ...entries.flatMap((path) => importedFiles(files, path))]
    .map((path) => files.text('.', path))
    .join('\n');
  const found = [
    ...COMMANDS.filter(([, , pattern]) => pattern.test(shell)),
    ...IMPORTS.filter(([, , pattern]) => pattern.test(code)),
  ];
  const [tool, runner] = found.find(([, kind]) => kind === 'auto') ?? found[0] ?? [];
  return tool && runner ? { tool, runner } : UNRECOGNISED;
}

/** The recipes of the targets that a command asks of make and of their prerequisites, with variables filled in. */
export function makeRecipes(files: ProjectFiles, folder: string, command: string): string[] {
  const goals = /(?:^|\s)make\s+([^&|;]+)/.exec(command)?.[1];
  if (!goals) return [];
  const text = ['GNUmakefile', 'makefile', 'Makefile'].map((name) => files.text(folder, name)).join('\n');
  const variables = new Map(
    [...text.matchAll(/^(\w+)\s*[:?]?=[ \t]*(.*)/gm)].map(([, name, value]) => [name, value]),
  );
  const rules = [...text.replaceAll('\\\n', ' ').matchAll(/^([^\s:=#][^:=\n]*):(?!=)(.*)((?:\n\t.*)*)/gm)];
  const targets = new Set(goals.trim().split(/\s+/));
  const recipes: string[] = [];
  for (const target of targets) {
    for (const [, names = '', needs = '', recipe = ''] of rules) {
      if (!names.split(/\s+/).includes(target)) continue;
      const nested = /\$[({]MAKE[)}](.*)/.exec(recipe)?.[1] ?? '';
      for (const need of `${needs} ${nested}`.split(/\s+/).filter(Boolean)) targets.add(need);
      const expanded = recipe.replace(
        /\$[({](\w+)[)}]/g,
        (whole, name: string) => variables.get(name) ?? whole,
      );
      recipes.push(expanded.replace(/^\t[@-]*/gm, ''));
    }
  }
  return recipes;
}

function namedFiles(files: ProjectFiles, folder: string, command: string): string[] {
  if (!/(^|\s)(node|tsx|ts-node|babel-node|(ba)?sh)\s|^\S*\//.test(command)) return [];
  return command.split(/[\s"';&|]+/).flatMap((word) => resolveModule(files, folder, word));
}

const importedFiles = (files: ProjectFiles, path: string): string[] =>
  [...files.text('.', path).matchAll(/["'](\.\.?\/[^"']+)["']/g)].flatMap(([, name = '']) =>
    resolveModule(files, posix.dirname(path), name),
  );

/** The file that Node, or TypeScript, would take a relative name for. */
export function resolveModule(files: ProjectFiles, folder: string, name: string): string[] {
  const endings = ['.js', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.json'].flatMap((end) => [
    end,
    `/index${end}`,
  ]);
  const sources = [name.replace(/\.([cm]?)js$/, '.$1ts'), name.replace(/\.js$/, '.tsx')];
  const found = [name, ...sources, ...endings.map((end) => name + end)].find((path) =>
    files.has(folder, path),
  );
  return found ? [posix.join(folder, found)] : [];
}
