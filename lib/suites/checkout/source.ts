import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { gitAsync, splitNul, type GitPlace } from '../../system/git.ts';

export type Setting = [key: string, value: string];

/** One of the user's repositories, which a checkout borrows from and never writes to. */
export interface Source {
  /** Git folders whose objects are shared. The first one gave the settings and refs. */
  gitDirs: string[];
  settings: Setting[];
  /** Branches, tags and remote-tracking branches, as lines of `packed-refs`. */
  refs: string;
}

/** `base` is the folder that a remote's relative path starts from. */
export async function readSource(gitDirs: string[], base: string, env: NodeJS.ProcessEnv): Promise<Source> {
  const [gitDir = base] = gitDirs;
  // Naming a worktree overrides a submodule's `core.worktree`, which may be gone.
  const place: GitPlace = { cwd: gitDir, env: { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } };
  const format = '--format=%(objectname) %(refname)';
  const [settings, refs] = await Promise.all([
    readSettings(place),
    gitAsync(place, ['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']),
  ]);
  const anchored = ([key, value]: Setting): Setting =>
    /^remote\..+\.url$/.test(key) && existsSync(resolve(base, value))
      ? [key, resolve(base, value)]
      : [key, value];
  return { gitDirs, settings: settings.map(anchored), refs: refs.stdout.toString() };
}

export async function readSettings(place: GitPlace, args: string[] = []): Promise<Setting[]> {
  const { stdout } = await gitAsync(place, ['config', ...args, '--null', '--list']);
  return splitNul(stdout.toString()).map((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}
