import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, sep } from 'node:path';
import { cacheDir } from '../system/cache-dir.ts';
import type { Repository } from '../system/repository.ts';
import { listWorktrees } from '../system/worktrees.ts';
import { checkoutDir } from './checkout/layout.ts';

// Build output that the user's own builds share, and what npm says of the script or npx call that made the commit.
const LEAKS =
  /^(CARGO_(BUILD_)?TARGET_DIR|INIT_CWD|npm_(package_.*|lifecycle_.*|command|config_(local_prefix|package|call)))$/;

/** The user's environment without what leads into a worktree, where the tests would find uncommitted code. */
export function runEnvironment(
  repository: Repository,
  env: NodeJS.ProcessEnv,
  base: string | null,
): NodeJS.ProcessEnv {
  const worktrees = listWorktrees(repository)
    .map(({ path }) => path)
    .sort((a, b) => b.length - a.length);
  const inCheckout = (path: string): string | undefined => {
    const top =
      isAbsolute(path) && worktrees.find((worktree) => `${path}${sep}`.startsWith(`${worktree}${sep}`));
    return top ? join(checkoutDir(cacheDir(repository)), relative(top, path)) : undefined;
  };
  const rerooted = (list: string | undefined, keepsOriginal: (path: string) => boolean): string | undefined =>
    list
      ?.split(delimiter)
      .flatMap((path) => {
        const twin = inCheckout(path);
        return twin ? [twin, ...(keepsOriginal(path) ? [path] : [])] : [path];
      })
      .join(delimiter);

  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !LEAKS.test(name))),
    // Untracked tools stay usable, but a virtual environment has the worktree's own code installed.
    PATH: rerooted(env.PATH, (path) => !existsSync(join(path, '../pyvenv.cfg'))),
    PYTHONPATH: rerooted(env.PYTHONPATH, () => false),
    NODE_PATH: rerooted(env.NODE_PATH, () => false),
    VIRTUAL_ENV: inCheckout(env.VIRTUAL_ENV ?? '') ? undefined : env.VIRTUAL_ENV,
    CI: 'true',
    TEGATE_BASE: base ?? '',
  };
}
