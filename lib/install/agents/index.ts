import { rmdirSync, rmSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENT_CLIS, type AgentCli } from '../../model/agents.ts';
import { gateCommand } from '../../model/wording.ts';
import { GateError } from '../../system/errors.ts';
import { listIfPresent, readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { replaceFile } from '../../system/write-file.ts';
import { putFile } from '../put-file.ts';
import { withHooks, withoutHooks } from './settings.ts';

const EMPTY_SETTINGS = '{}\n';

/** Adds the gate's hooks to each CLI's shared settings. If one file cannot be read, none is changed. */
export function installAgentHooks(repository: Repository): string[] {
  const { worktree } = repository;
  if (!worktree) throw new GateError('usage', 'Agent hooks need a worktree.', 'cd into a checkout');
  const edits = AGENT_CLIS.map((cli) => {
    const before = readIfPresent(join(worktree, cli.settingsFile));
    return { cli, before, after: added(cli, before) };
  });
  return edits.map(({ cli, before, after }) => {
    const path = join(worktree, cli.settingsFile);
    const isPresent = before?.equals(after);
    if (!isPresent) {
      rmSync(originalFile(repository, cli), { force: true });
      if (before?.equals(edited(cli, before, withoutHooks))) putFile(originalFile(repository, cli), before);
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, after);
    }
    const done = isPresent
      ? `${cli.settingsFile} has the agent hooks`
      : `Added agent hooks to ${cli.settingsFile}`;
    return `${[done, cli.activation].filter(Boolean).join('; ')}.`;
  });
}

/** Takes them out again. A file that cannot be read is named and left as it is. */
export function uninstallAgentHooks(repository: Repository): string[] {
  const { worktree } = repository;
  return AGENT_CLIS.flatMap((cli) => {
    try {
      return worktree && takeOut(repository, cli, join(worktree, cli.settingsFile))
        ? [`Removed the agent hooks from ${cli.settingsFile}.`]
        : [];
    } catch (error) {
      if (error instanceof GateError) return [error.message];
      throw error;
    }
  });
}

function takeOut(repository: Repository, cli: AgentCli, path: string): boolean {
  const current = readIfPresent(path);
  const stripped = current && edited(cli, current, withoutHooks);
  if (!current || !stripped || current.equals(stripped)) return false;
  // The text alone does not tell an empty `hooks`, or an empty file, from one that install created.
  const original = readIfPresent(originalFile(repository, cli));
  if (original && added(cli, original).equals(current)) replaceFile(path, original);
  else if (original || !/^\s*\{\s*\}\s*$/.test(stripped.toString())) replaceFile(path, stripped);
  else {
    rmSync(path);
    if (listIfPresent(dirname(path)).length === 0) rmdirSync(dirname(path));
  }
  rmSync(originalFile(repository, cli), { force: true });
  return true;
}

const originalFile = ({ gateDir }: Repository, { engine }: AgentCli): string =>
  join(gateDir, 'agent-settings', engine);

const added = (cli: AgentCli, bytes: Buffer | null): Buffer =>
  edited(cli, bytes ?? Buffer.alloc(0), (text) => withHooks(text.trim() ? text : EMPTY_SETTINGS, cli));

/** Edits the text between a file's bytes and back without loss: as Latin-1, UTF-8 passes through untouched. */
function edited({ settingsFile }: AgentCli, bytes: Buffer, edit: (text: string) => string): Buffer {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
  const [, mark = '', text = ''] = /^(\ufeff|\xef\xbb\xbf)?(.*)/s.exec(bytes.toString(encoding)) ?? [];
  try {
    return Buffer.from(mark + edit(text), encoding);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const next = `mend ${settingsFile}, then run ${gateCommand('install', '--agents')}`;
    throw new GateError('usage', `${settingsFile} was left as it is: ${error.message}.`, next);
  }
}
