import { emptyTree } from './git-objects.ts';
import { git, type GitPlace } from './git.ts';

/** For each pair of trees, the paths that differ. A rename counts under both names; null is the empty tree. */
export function changedPaths(place: GitPlace, pairs: [from: string | null, to: string][]): string[][] {
  if (pairs.length === 0) return [];
  const input = pairs.map(([from, to]) => `${from ?? emptyTree(to)} ${to}\n`).join('');
  const args = ['diff-tree', '--stdin', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
  const lists: string[][] = [];
  // Git echoes each pair on a line, followed by `:<modes, ids, status>\0<path>\0` for each change.
  for (const [, path] of git(place, args, { input }).matchAll(
    /:[^\0]+\0([^\0]+)\0|[0-9a-f]+ [0-9a-f]+\n?/gy,
  )) {
    if (path === undefined) lists.push([]);
    else lists.at(-1)?.push(path);
  }
  if (lists.length !== pairs.length) throw new Error('git diff-tree did not compare every pair of trees.');
  return lists;
}
