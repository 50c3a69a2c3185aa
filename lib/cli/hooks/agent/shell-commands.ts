import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { forEachChild, parse, type Command, type SyntaxNode, type Word, type WordPart } from 'unbash';

/** A word's text, or null if only running the line would tell. */
export type Argument = string | null;

/** A program that a shell line runs. */
export interface ShellCommand {
  /** Without its folder, and past wrappers such as `env` and `timeout`. */
  program: Argument;
  args: Argument[];
  cwd: Argument;
  /** It is in a loop or a function, so later commands may run before it. */
  repeats: boolean;
}

interface Scope {
  cwd: Argument;
  repeats: boolean;
  found: ShellCommand[];
}

const SHELLS = /^(ba|da|z|k)?sh$/;
/** Programs that neither run their arguments nor move a ref. */
export const HARMLESS =
  /^(cd|pushd|popd|pwd|echo|printf|true|false|:|test|\[|exit|set|unset|export|sleep|date|ls|cat|head|tail|wc|tee|grep|rg|which|man|tegate-hooks)$/;
const CURRENT_BRANCH =
  /^"?\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)\)"?$/;
/** They choose the repository. */
const LOCATING_VARIABLE = /^GIT_(DIR|COMMON_DIR|NAMESPACE)=/;

/** The commands of a line in the order in which they start, those in `sh -c` and substitutions included. */
export function shellCommands(line: string, cwd: Argument): ShellCommand[] {
  const found: ShellCommand[] = [];
  visit(parse(line), { cwd, repeats: false, found });
  return found;
}

export const enter = (cwd: Argument, folder: Argument): Argument => {
  const path = cwd !== null && folder !== null ? resolve(cwd, folder) : null;
  return path && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : null;
};

function visit(node: SyntaxNode, scope: Scope): void {
  const visitChildren = (inner: Scope): Scope => (forEachChild(node, (child) => visit(child, inner)), inner);
  switch (node.type) {
    case 'Command':
      visitChildren(scope);
      return runCommand(node, scope);
    case 'Pipeline':
      return forEachChild(node, (child) => visit(child, node.commands.length > 1 ? { ...scope } : scope));
    case 'Subshell':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return void visitChildren({ ...scope });
    case 'If':
    case 'Case':
    case 'For':
    case 'ArithmeticFor':
    case 'While':
    case 'Function': {
      const repeats = scope.repeats || !['If', 'Case'].includes(node.type);
      // Whether a `cd` in there runs is not known.
      if (visitChildren({ ...scope, repeats }).cwd !== scope.cwd) scope.cwd = null;
      return;
    }
    default:
      visitChildren(scope);
  }
}

function runCommand(command: Command, scope: Scope): void {
  const words = [...command.prefix, ...command.args].filter(
    ({ type }) => type === 'Assignment' || type === 'Word',
  );
  const isRelocated = words.some((word) => 'text' in word && LOCATING_VARIABLE.test(word.text));
  if (isRelocated) scope.cwd = null;
  if (!command.name) return;
  const args = command.args.map((word) => (word.type === 'Word' ? valueOf(word) : word.text));
  const inputs = command.redirects.flatMap((input) =>
    input.type === 'HereDoc'
      ? [input.body.text]
      : input.type === 'HereString'
        ? [input.target?.value ?? '']
        : [],
  );
  // A script is parsed with its expansions left in, which then count as unknown.
  const texts = command.args.map((word) => (word.type === 'Word' ? word.value : word.text));
  run([valueOf(command.name), ...args], [command.name.value, ...texts], inputs, scope);
}

function run(
  [path = null, ...args]: Argument[],
  [, ...texts]: string[],
  inputs: string[],
  scope: Scope,
): void {
  const program = path && programName(path);
  if (program === 'cd' || program === 'pushd') {
    const [folder = homedir()] = args.filter((arg) => !/^(-[LP]|--)$/.test(arg ?? ''));
    scope.cwd = enter(scope.cwd, folder);
  }
  if (program === 'popd') scope.cwd = null;
  if (program === 'eval') return visit(parse(texts.join(' ')), scope);
  if (program && SHELLS.test(program)) {
    const option = texts.findIndex((text) => /^-[a-z]*c[a-z]*$/.test(text));
    const scripts =
      option < 0
        ? inputs
        : texts
            .slice(option + 1)
            .filter((text) => !text.startsWith('-'))
            .slice(0, 1);
    for (const script of scripts) visit(parse(script), { ...scope });
    if (scripts.length > 0) return;
  }
  // Any other program may be a wrapper.
  const start = args.findIndex(
    (arg) => arg && (SHELLS.test(programName(arg)) || /^(git|tegate-hooks)$/.test(programName(arg))),
  );
  if (start < 0 || program === 'git' || HARMLESS.test(program ?? ''))
    return void scope.found.push({ program, args, cwd: scope.cwd, repeats: scope.repeats });
  const options = texts.slice(0, start);
  const movesElsewhere = program === 'find' || options.some((option) => /^(-C|-D|--chdir)/.test(option));
  const appended = program === 'xargs' || program === 'parallel' ? [null] : [];
  run([...args.slice(start), ...appended], texts.slice(start), inputs, {
    ...scope,
    cwd: movesElsewhere ? null : scope.cwd,
  });
}

const programName = (path: string): string => basename(path).replace(/\.exe$/, '');

function valueOf(word: Word): Argument {
  if (CURRENT_BRANCH.test(word.text)) return 'HEAD';
  if (!(word.parts ?? []).every(isFixed)) return null;
  return /^~(\/|$)/.test(word.text) ? homedir() + word.value.slice(1) : word.value;
}

/** A glob counts: in a refspec it matches no file, and reaches git as it is. */
const isFixed = (part: WordPart): boolean =>
  part.type === 'DoubleQuoted'
    ? part.parts.every(isFixed)
    : ['Literal', 'SingleQuoted', 'AnsiCQuoted', 'Glob'].includes(part.type);
