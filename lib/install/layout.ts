import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { worktreeOfCommonDir, type Repository } from '../system/repository.ts';

export const runtimeDir = ({ gateDir }: Repository): string => join(gateDir, 'runtime');

export const nodePathFile = ({ gateDir }: Repository): string => join(gateDir, 'node-path');

export const launcherFile = ({ gateDir }: Repository): string => join(gateDir, 'bin', 'tegate-hooks');

export const carriersDir = ({ gateDir }: Repository): string => join(gateDir, 'carriers');

export const seenGitsFile = (repository: Repository): string => join(carriersDir(repository), 'gits.json');

export const defaultHooksDir = ({ commonDir }: Repository): string => join(commonDir, 'hooks');

/** Stands in for the user's hooks folder, through an included `core.hooksPath`. */
export const ownHooksDir = (repository: Repository): string => join(carriersDir(repository), 'hooks');

/** Written after the hooks, so a hook file that is newer was changed by someone else. */
export const stampFile = (repository: Repository): string => join(carriersDir(repository), 'stamp');

/** Where a repository's own files are, whichever worktree a command runs in. */
export const mainWorktree = (repository: Repository): string =>
  worktreeOfCommonDir(repository) ?? repository.cwd;

export const isInstalled = (repository: Repository): boolean => existsSync(carriersDir(repository));
