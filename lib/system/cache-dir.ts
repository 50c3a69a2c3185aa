import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { fileKey } from './digest.ts';
import type { Repository } from './repository.ts';

/**
 * The user's cache folder, unless that is hidden, as `~/.cache` is. Honest tests fail below a hidden folder:
 * Express's `sendFile` answers 404 for such a path, and many globs do not match it.
 */
export function cacheRoot(): string {
  const { cache } = envPaths('tegate-hooks', { suffix: '' });
  const isHidden = (path: string): boolean => /[\\/]\./.test(path);
  return isHidden(cache) && !isHidden(homedir()) ? join(homedir(), 'tegate-hooks-cache') : cache;
}

/** A repository's own folder for checkouts and snapshots. It lies outside, since tools search parent folders. */
export const cacheDir = (repository: Repository): string => join(cacheRoot(), fileKey(repository.commonDir));
