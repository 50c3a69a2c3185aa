import { basename, dirname, resolve } from 'node:path';
import { groupBy } from '../../../model/collections.ts';
import { GateError } from '../../../system/errors.ts';
import { git, splitNul } from '../../../system/git.ts';
import { shellQuote } from '../../../system/text.ts';
import { enter, HARMLESS, shellCommands, type Argument, type ShellCommand } from './shell-commands.ts';

/** A push, merge or pull in a shell line, and what the line may have changed by the time it runs. */
export interface GitCall {
  verb: 'push' | 'merge' | 'pull';
  args: Argument[];
  cwd: Argument;
  /** The values of a setting, with those from `-c` last. */
  config: (key: string) => string[];
  earlier: Earlier;
}

export interface Earlier {
  /** The first command that may have moved a local branch or tag. */
  moved?: string;
  /** The first that may have moved a remote-tracking branch. */
  fetched?: string;
  /** The first that may have switched to a branch that it does not name. */
  switched?: string;
  /** The branches that were switched to by name. */
  branches: string[];
}

const LEAVES_REFS =
  /^(add|rm|mv|restore|status|diff|log|show|grep|blame|ls-files|ls-remote|rev-parse|rev-list|merge-base|describe|shortlog|push)$/;
const KEEPS_BRANCH = /^(commit|merge|pull|fetch|reset|stash|tag|cherry-pick|revert|am|apply|clean)$/;
const OPTION_WITH_VALUE = /^(-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source)$/;
const MAX_ALIAS_DEPTH = 10;

/** The refusal of a command whose effect cannot be told before it runs. */
export class CannotTell extends GateError {}

export const cannotTell = (verb: string, cause: string, next: string): GateError =>
  new CannotTell(
    'no_answer',
    `refused the ${verb}, as it cannot be judged beforehand: ${cause}. Nothing in the line was run.`,
    next,
  );

/** `hooksWillRun` means that git will judge the line again, so other programs may be taken to move no refs. */
export function gitCalls(line: string, cwd: string, hooksWillRun = false): GitCall[] {
  const calls: GitCall[] = [];
  let earlier: Earlier = { branches: [] };
  const mayChange = (name: string, ...what: ('moved' | 'fetched' | 'switched')[]): void => {
    earlier = { ...Object.fromEntries(what.map((key) => [key, name])), ...earlier };
  };

  function follow(command: ShellCommand, depth: number): void {
    if (HARMLESS.test(command.program ?? '')) return;
    if (command.program !== 'git' && command.program !== null)
      return hooksWillRun ? undefined : mayChange(command.program, 'moved', 'fetched', 'switched');
    const { verb, args, cwd: folder, config } = splitGitOptions(command);
    if (verb === null && command.program === 'git')
      throw cannotTell(
        'command',
        'what git is to do comes from a variable or a substitution',
        'write the command out',
      );
    if (args.includes('--help') || args.includes('-h')) return;
    if (verb === 'push' || verb === 'merge' || verb === 'pull') {
      if (command.repeats) mayChange('a loop or function', 'moved', 'fetched', 'switched');
      calls.push({ verb, args, cwd: folder, config, earlier });
    }
    const name = command.program ? `git ${verb}` : 'a variable command';
    const isListing =
      /^(branch|remote|tag)$/.test(verb ?? '') &&
      args.every((arg) => /^(-[avr]+|--show-current|--list)$/.test(arg ?? ''));
    if (LEAVES_REFS.test(verb ?? '') || isListing) return;
    if (verb === 'fetch' && args.every((arg) => arg?.includes(':') === false))
      return mayChange(name, 'fetched');
    if (KEEPS_BRANCH.test(verb ?? '')) return mayChange(name, 'moved', 'fetched');
    const [branch, ...more] = args.filter((arg) => !/^(-q|--quiet)$/.test(arg ?? ''));
    if (
      (verb === 'checkout' || verb === 'switch') &&
      branch &&
      /^\w[^@]*$/.test(branch) &&
      more.length === 0
    ) {
      earlier = { ...earlier, branches: [...earlier.branches, branch] };
      return;
    }
    const alias = depth < MAX_ALIAS_DEPTH ? config(`alias.${verb}`).at(-1) : undefined;
    if (!alias) return mayChange(name, 'moved', 'fetched', 'switched');
    const words = args.map((arg) => (arg === null ? '$unknown' : shellQuote(arg)));
    const expanded = [alias.startsWith('!') ? alias.slice(1) : `git ${alias}`, ...words].join(' ');
    for (const inner of shellCommands(expanded, folder))
      follow({ ...inner, repeats: inner.repeats || command.repeats }, depth + 1);
  }

  for (const command of shellCommands(line, cwd)) follow(command, 0);
  return calls;
}

/** `-c` values are only read, never handed to git: the user has not yet allowed the command. */
function splitGitOptions(
  command: ShellCommand,
): Pick<GitCall, 'args' | 'cwd' | 'config'> & { verb?: Argument } {
  const args = [...command.args];
  const overrides: string[] = [];
  let { cwd } = command;
  while (args[0]?.startsWith('-')) {
    const [option = '', attached] = args.shift()?.split(/=(.*)/s) ?? [];
    const value = attached ?? (OPTION_WITH_VALUE.test(option) ? (args.shift() ?? null) : null);
    if (option === '-C') cwd = enter(cwd, value);
    if (option === '-c') overrides.push(value?.replace('=', '\n') ?? '');
    if (option === '--git-dir')
      cwd = enter(cwd, value && basename(resolve(value)) === '.git' ? dirname(value) : value);
  }
  const folder = cwd;
  let settings: Map<string, string[]> | undefined;
  const config = (key: string): string[] => {
    const stored = (): string[] => splitNul(git({ cwd: folder ?? '.' }, ['config', '--null', '--list']));
    settings ??= groupBy(
      [...stored(), ...overrides],
      (entry) => entry.split('\n', 1)[0]?.toLowerCase() ?? '',
    );
    return settings.get(key.toLowerCase())?.map((entry) => entry.slice(key.length + 1) || 'true') ?? [];
  };
  return { verb: args[0], args: args.slice(1), cwd, config };
}

export const isTrue = (value: string | undefined): boolean =>
  value !== undefined && !/^(false|no|off|0)$/i.test(value);

/** The arguments, if the line spells them all out. */
export function writtenOut({ verb, args }: GitCall): string[] {
  if (args.every((arg) => arg !== null)) return args;
  throw cannotTell(
    verb,
    'an argument comes from a variable or a substitution',
    `run git ${verb} with its arguments written out`,
  );
}

/** Refuses a call that depends on what an earlier command of the line does. */
export function requireUnchanged({ verb }: GitCall, changedBy: string | undefined): void {
  if (!changedBy) return;
  const next = `run the commands before git ${verb} first, and then git ${verb} as a command of its own`;
  throw cannotTell(verb, `${changedBy} comes first and may change what would land`, next);
}
