import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { escapePath, glob } from 'tinyglobby';
import { worktreeOfCommonDir } from '../../system/repository.ts';
import type { CheckoutRequest } from '../contract.ts';
import { staysInside } from './stays-inside.ts';

/** Copies the policy's `copy` files into the checkout and returns their paths. The commit's own files win. */
export async function copyFiles(
  { policy, worktree, repository }: CheckoutRequest,
  dir: string,
  log: (line: string) => void,
): Promise<string[]> {
  // A new linked worktree has no ignored files, so the main one stands in for it.
  const main = worktreeOfCommonDir(repository);
  const roots = [...new Set([worktree, main])].filter((root) => root !== null).filter(existsSync);
  const ignore = ['**/.git/**', ...policy.copy.filter(isNegated).map((entry) => entry.slice(1))];
  const copied: string[] = [];
  for (const entry of policy.copy.filter((text) => !isNegated(text))) {
    const { root, paths } = await find(entry.replace(/^\.?\//, ''), roots, ignore);
    if (paths.length === 0) log(`Nothing to copy for "${entry}".`);
    for (const path of paths) {
      const target = join(dir, path);
      if (!staysInside(dir, path)) {
        throw new Error(`copy: "${path}" leads out of the repository`);
      }
      if (lstatSync(target, { throwIfNoEntry: false })) continue;
      mkdirSync(dirname(target), { recursive: true });
      await copyFile(join(root, path), target);
      copied.push(path);
    }
  }
  return copied;
}

const isNegated = (entry: string): boolean => entry.startsWith('!');

async function find(
  entry: string,
  roots: string[],
  ignore: string[],
): Promise<{ root: string; paths: string[] }> {
  for (const root of roots) {
    const pattern = existsSync(join(root, entry)) ? escapePath(entry) : entry;
    const paths = await glob(pattern, { cwd: root, dot: true, ignore });
    if (paths.length > 0) return { root, paths };
  }
  return { root: '', paths: [] };
}
