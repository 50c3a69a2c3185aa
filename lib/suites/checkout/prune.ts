import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir, cacheRoot } from '../../system/cache-dir.ts';
import { listIfPresent, makePrivateDir, readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { ownerFile } from './layout.ts';

const MAX_IDLE_MS = 30 * 24 * 60 * 60 * 1000;

/** Returns the repository's cache folder, marked as in use. */
export function claimCache(repository: Repository): string {
  const cache = makePrivateDir(cacheDir(repository));
  writeFileSync(ownerFile(cache), repository.commonDir);
  return cache;
}

/** Removes the cache folders of repositories that are gone, or that were not used for 30 days. */
export function pruneCheckouts(): void {
  for (const name of listIfPresent(cacheRoot()).filter((entry) => /^[0-9a-f]{20}$/.test(entry))) {
    const cache = join(cacheRoot(), name);
    try {
      if (isAbandoned(cache)) rmSync(cache, { recursive: true, force: true });
    } catch {
      // Another worker is pruning it too, or it is locked; neither may stop this repository's work.
    }
  }
}

function isAbandoned(cache: string): boolean {
  const owner = readIfPresent(ownerFile(cache))?.toString();
  if (owner && !existsSync(owner)) return true;
  const paths = [cache, ...listIfPresent(cache).map((name) => join(cache, name))];
  return paths.every((path) => Date.now() - statSync(path).mtimeMs > MAX_IDLE_MS);
}
