import { existsSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir, cacheRoot } from '../../system/cache-dir.ts';
import { listIfPresent, makePrivateDir, readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { ownerFile } from './layout.ts';
import { remove } from './remove.ts';

const MAX_IDLE_MS = 30 * 24 * 60 * 60 * 1000;
const CACHE_FOLDER = /^[0-9a-f]{20}(\.pruned)?$/;
// Backup tools pass over a folder with this tag (bford.info/cachedir).
const CACHE_TAG =
  'Signature: 8a477f597d28d172789f06886806bc55\n# Made by tegate-hooks. It is safe to delete this folder.\n';

/** Returns the folder for the repository's checkout, marked as in use. */
export function claimCache(repository: Repository): string {
  const cache = makePrivateDir(cacheDir(repository));
  writeFileSync(ownerFile(cache), repository.commonDir);
  writeFileSync(join(cacheRoot(), 'CACHEDIR.TAG'), CACHE_TAG);
  return cache;
}

/** Removes the cache folders of repositories that are gone, or that were not used for 30 days. */
export async function pruneCheckouts(): Promise<void> {
  const names = listIfPresent(cacheRoot()).filter((name) => CACHE_FOLDER.test(name));
  // Another worker may be pruning too. What is left over goes the next time.
  await Promise.allSettled(names.map((name) => prune(join(cacheRoot(), name))));
}

/** The folder is out of use at once. Deleting its files can take seconds, and must not stall the worker. */
async function prune(cache: string): Promise<void> {
  if (cache.endsWith('.pruned')) return remove(cache);
  if (!isAbandoned(cache)) return;
  renameSync(cache, `${cache}.pruned`);
  await remove(`${cache}.pruned`);
}

function isAbandoned(cache: string): boolean {
  const owner = readIfPresent(ownerFile(cache))?.toString();
  if (owner && !existsSync(owner)) return true;
  const paths = [cache, ...listIfPresent(cache).map((name) => join(cache, name))];
  return paths.every((path) => Date.now() - statSync(path).mtimeMs > MAX_IDLE_MS);
}
