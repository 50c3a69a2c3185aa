import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../review/engines/locate.ts';
import type { Repository } from '../../system/repository.ts';
import { defaultHooksDir, mainWorktree } from '../layout.ts';
import { EVERYDAY_EVENTS, GATE_EVENTS } from './events.ts';
import type { Setting } from './git-config.ts';
import { holdsOtherHook, hookText, isFromPreCommit } from './hook-files.ts';
import { slotIn } from './hooks-folder.ts';
import { hasOwnHooksPath, otherHooksPath } from './hooks-path.ts';
import { PRE_COMMIT_CONFIG } from './stamp.ts';

const LFS_EVENTS = ['pre-push', 'post-commit', 'post-merge'];

/** Whether an older git needs the gate's own hooks folder, as `.git/hooks` is unused or someone else's. */
export function needsHooksPath(repository: Repository, settings: Setting[]): boolean {
  if (!isDefaultFolderUsable(repository, settings)) return true;
  const root = mainWorktree(repository);
  const hookOf = (event: string): string => join(defaultHooksDir(repository), event);
  const isFromManager = (path: string): boolean =>
    isFromPreCommit(path) || hookText(path).includes('LEFTHOOK');
  // pre-commit refuses to install under a `core.hooksPath`, and lefthook follows it.
  if (existsSync(join(root, PRE_COMMIT_CONFIG)) || EVERYDAY_EVENTS.map(hookOf).some(isFromManager))
    return false;
  return (
    hasOwnHooksPath(settings) ||
    GATE_EVENTS.map(hookOf).some(holdsOtherHook) ||
    existsSync(join(root, '.husky')) ||
    /"(husky|simple-git-hooks)"/.test(hookText(join(root, 'package.json')))
  );
}

/**
 * The events that get a hook file while only a newer git has been seen, so that an older one (an editor's, say) is
 * noticed. They take no slot that another tool has or needs, and leave out the one that would slow every commit.
 */
export function spareEvents(repository: Repository, settings: Setting[]): string[] {
  if (!isDefaultFolderUsable(repository, settings)) return [];
  const reserved = findProgram('git-lfs', repository.env ?? process.env) ? LFS_EVENTS : [];
  const isFree = (event: string): boolean =>
    !['reference-transaction', ...reserved].includes(event) &&
    !holdsOtherHook(slotIn(defaultHooksDir(repository), event));
  // One of them has to run on every commit.
  return [...GATE_EVENTS, ...(isFree('post-commit') ? [] : ['prepare-commit-msg'])].filter(isFree);
}

/** A linked folder is usually part of the project's files. */
const isDefaultFolderUsable = (repository: Repository, settings: Setting[]): boolean =>
  otherHooksPath(settings) === undefined &&
  !lstatSync(defaultHooksDir(repository), { throwIfNoEntry: false })?.isSymbolicLink();
