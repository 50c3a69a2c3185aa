import { posix } from 'node:path';
import { memoize } from '../model/collections.ts';
import { globMatcher } from '../model/globs.ts';
import type { Suite } from '../model/policy.ts';
import { changedPaths } from '../system/git-diff.ts';
import { listTree } from '../system/git-objects.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import type { Baseline } from './compare.ts';
import { readInventory } from './receipt-store.ts';

const MAX_ANCESTORS = 500;
const LOOKS_LIKE_A_TEST = /(^|[/._-])(tests?|specs?|__tests__|t)([/._-]|$)|(Tests?|Spec)\.\w+$/;

/**
 * The run of the trusted base or, failing that, of its nearest ancestor that has one.
 * An untrusted commit's run never serves: a follow-up could then inherit a skip that nobody approved.
 */
export function nearestBaseline(
  repository: Repository,
  base: { id: string; tree: string },
  suite: Suite,
  touched: string[],
): Baseline | null {
  const filesOf = memoize((tree: string) => new Set(listTree(repository, tree)));
  const trackedAtBase = (): Set<string> => filesOf(base.tree);
  const isTouched = touchTest(touched, suite, trackedAtBase);
  const exact = readInventory(repository, base.id, suite);
  if (exact) return { commit: base.id, files: exact, isTouched, isOutdated: () => false };

  const args = [
    'rev-list',
    `--max-count=${MAX_ANCESTORS}`,
    '--no-commit-header',
    '--format=%H %T',
    base.id,
    '--',
  ];
  for (const [commit = '', tree = ''] of splitLines(git(repository, args)).map((line) => line.split(' '))) {
    const files = readInventory(repository, commit, suite);
    if (!files) continue;
    const [since = []] = changedPaths(repository, [[tree, base.tree]]);
    return { commit, files, isTouched, isOutdated: touchTest(since, suite, trackedAtBase) };
  }
  return null;
}

/**
 * Whether the source of a run's test file is among the changed paths. A compiled file stands for its namesakes, and
 * where a report names no file that is known, any test file may be the one.
 */
function touchTest(changed: string[], suite: Suite, trackedAtBase: () => Set<string>): Baseline['isTouched'] {
  const paths = new Set(changed);
  const isTestFile = suite.files ? globMatcher(suite.files) : (path: string) => LOOKS_LIKE_A_TEST.test(path);
  return memoize((file) => {
    if (file !== null && (paths.has(file) || trackedAtBase().has(file))) return paths.has(file);
    const isNamesake = (path: string): boolean =>
      file !== null && posix.parse(path).name === posix.parse(file).name;
    return changed.some([...trackedAtBase()].some(isNamesake) ? isNamesake : (path) => isTestFile(path));
  });
}
