import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { GATE_EVENTS } from '../../install/carriers/events.ts';
import { readHookSettings } from '../../install/carriers/git-config.ts';
import { listWorktrees, silentEvents } from '../../install/carriers/probe.ts';
import { isInstalled, nodePathFile, runtimeDir } from '../../install/layout.ts';
import { isRunningFromCopy, outdatedRuntimeFiles } from '../../install/runtime.ts';
import { firstFew, gateCommand } from '../../model/wording.ts';
import { withoutGitHookVariables } from '../../system/environment.ts';
import { messageOf } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { git } from '../../system/git.ts';
import { packageFile } from '../../system/package-files.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { shellQuote } from '../../system/text.ts';
import { ok, problem, type Row } from './rows.ts';

const INSTALL = gateCommand('install');

/** Whether the hooks fire, and have a Node and a runtime to run. */
export async function checkHooks(repository: Repository): Promise<Row[]> {
  if (!isInstalled(repository)) return [problem('Hooks', 'not installed in this clone', INSTALL)];
  const version = git(repository, ['--version']).replace(' version', '');
  const worktrees = listWorktrees(repository).map((path) => checkWorktree(path, version));
  return [...(await checkRuntime(repository)), ...worktrees];
}

function checkWorktree(path: string, gitVersion: string): Row {
  try {
    const worktree = openRepository(path, withoutGitHookVariables(process.env));
    const silent = silentEvents(worktree);
    if (silent.length === 0)
      return ok('Hooks', `all ${GATE_EVENTS.length} fire with ${gitVersion} in ${path}`);
    const next = undoOverride(worktree) ?? INSTALL;
    const which = silent.length === GATE_EVENTS.length ? 'none fires' : `${silent.join(', ')} did not fire`;
    return problem('Hooks', `${which} with ${gitVersion} in ${path}`, next);
  } catch (error) {
    return problem('Hooks', `${path}: ${messageOf(error)}`, 'git worktree repair');
  }
}

/** `install` mends the repository's own config, but a worktree's or the user's is theirs to change. */
function undoOverride(worktree: Repository): string | undefined {
  const override = readHookSettings(worktree).findLast(({ scope, key }) =>
    key === 'core.hookspath' ? scope === 'worktree' : /^hook\..+\.enabled$/.test(key),
  );
  return (
    override &&
    `git -C ${shellQuote(worktree.cwd)} config --${override.scope} --unset ${shellQuote(override.key)}`
  );
}

/** Starts the installed runtime with the Node that the hooks would use. */
async function checkRuntime(repository: Repository): Promise<Row[]> {
  const recorded = readIfPresent(nodePathFile(repository))?.toString().trimEnd() ?? '';
  if (!existsSync(recorded))
    return [
      problem(
        'Node',
        `${recorded || 'the recorded Node'} is gone, so hooks find Node only where PATH has it`,
        INSTALL,
      ),
    ];
  const ask = async (...args: string[]): Promise<string> =>
    (await execa(recorded, args, { reject: false, timeout: 30_000, cwd: '/' })).stdout || '';
  const [node, installed] = await Promise.all([
    ask('--version'),
    ask(join(runtimeDir(repository), 'dist/lib/main.cjs'), '--version'),
  ]);
  const { version, engines } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as {
    version: string;
    engines: { node: string };
  };
  const oldest = engines.node.replace('>=', 'v');
  const nodeRow =
    node.localeCompare(oldest, 'en', { numeric: true }) >= 0
      ? ok('Node', `${node} at ${recorded}`)
      : problem('Node', `${recorded} is ${node || 'not running'}, and ${oldest} or later is needed`, INSTALL);
  const outdated = outdatedRuntimeFiles(repository);
  if (installed === version && outdated.length === 0)
    return [nodeRow, ok('Runtime', `tegate-hooks ${version}`)];
  const cause =
    installed && installed !== version
      ? `the hooks run version ${installed}, and this is ${version}`
      : `the hooks' copy is damaged or from another build: ${firstFew(outdated, 3).join(', ') || 'it does not start'}`;
  // The usual command may well start the very copy that is to be replaced.
  const next = isRunningFromCopy(repository)
    ? 'run install from the tegate-hooks package, as you first did'
    : `node ${shellQuote(packageFile('dist/lib/main.cjs'))} install`;
  return [nodeRow, problem('Runtime', cause, next)];
}
