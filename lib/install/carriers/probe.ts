import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { git, gitResult, splitLines } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { configHookName } from './config-hooks.ts';
import { GATE_EVENTS } from './events.ts';
import { readHookSettings, sectionOf } from './git-config.ts';
import { holdsDispatcher } from './hook-files.ts';
import { slotIn } from './hooks-folder.ts';
import { activeHooksDir } from './index.ts';
import { runsConfigHooks } from './seen-gits.ts';

/** The worktrees that are there to be used. */
export function listWorktrees(repository: Repository): string[] {
  const entries = git(repository, ['worktree', 'list', '--porcelain', '-z']).split('\0\0');
  const paths = entries.flatMap((entry) => /^worktree ([^\0]+)/.exec(entry)?.[1] ?? []);
  // For a submodule git names its git folder instead.
  const known = new Set([...paths, ...(repository.worktree ? [repository.worktree] : [])]);
  return [...known].filter((path) => existsSync(join(path, '.git')));
}

/** Has git fire each of the gate's hooks, but nobody else's, and returns the events that did not reach their shim. */
export function silentEvents(worktree: Repository): string[] {
  const scratch = mkdtempSync(join(tmpdir(), 'tegate-doctor-'));
  const env = { TEGATE_DOCTOR: join(scratch, 'fired') };
  const optionsFor = runsConfigHooks(worktree) ? onlyConfigHook(worktree) : onlyHookFile(worktree, scratch);
  try {
    for (const event of GATE_EVENTS) {
      const options = optionsFor(event);
      const run = ['hook', 'run', '--ignore-missing', event, '--', 'prepared'];
      if (options) gitResult(worktree, [...options, ...run], { env, allowExit: [1, 2, 126, 127, 128, 255] });
    }
    const fired = splitLines(readIfPresent(env.TEGATE_DOCTOR)?.toString() ?? '');
    return GATE_EVENTS.filter((event) => !fired.includes(event));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

type OptionsFor = (event: string) => string[] | null;

function onlyConfigHook(worktree: Repository): OptionsFor {
  const hooks = readHookSettings(worktree).filter(({ key }) => /^hook\..+\.event$/.test(key));
  return (event) => [
    ...['-c', 'core.hooksPath=/dev/null'],
    ...hooks
      .map(sectionOf)
      .filter((section) => section !== `hook.${configHookName(event)}`)
      .flatMap((section) => ['-c', `${section}.enabled=false`]),
  ];
}

function onlyHookFile(worktree: Repository, scratch: string): OptionsFor {
  const folder = activeHooksDir(worktree);
  return (event) => {
    const slot = slotIn(folder, event);
    if (!holdsDispatcher(slot)) return null;
    if (slot === join(folder, event)) return [];
    // Going through pre-commit would run its hooks too.
    symlinkSync(slot, join(scratch, event));
    return ['-c', `core.hooksPath=${scratch}`];
  };
}
