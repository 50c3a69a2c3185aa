import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { listIfPresent, readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { defaultHooksDir, mainWorktree, ownHooksDir, stampFile } from '../layout.ts';

export const PRE_COMMIT_CONFIG = '.pre-commit-config.yaml';

/** Differs whenever something that the carriers depend on has changed. It costs only file look-ups. */
export function currentStamp(repository: Repository): string {
  const { PATH = '', XDG_CONFIG_HOME = join(homedir(), '.config') } = repository.env ?? process.env;
  const hooks = [defaultHooksDir(repository), ownHooksDir(repository)].flatMap((folder) =>
    listIfPresent(folder).map((name) => join(folder, name)),
  );
  const files = [
    join(repository.commonDir, 'config'),
    join(homedir(), '.gitconfig'),
    join(XDG_CONFIG_HOME, 'git/config'),
    join(mainWorktree(repository), PRE_COMMIT_CONFIG),
    ...hooks,
  ];
  const git = PATH.split(delimiter)
    .map((folder) => changedAt(join(folder, process.platform === 'win32' ? 'git.exe' : 'git')))
    .find(Boolean);
  return `${JSON.stringify([repository.commonDir, git, ...files.map(changedAt)])}\n`;
}

export const isStampCurrent = (repository: Repository): boolean =>
  readIfPresent(stampFile(repository))?.toString() === currentStamp(repository);

function changedAt(path: string): number {
  try {
    return statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  } catch {
    // PATH may name a file, or a folder that this user cannot enter.
    return 0;
  }
}
