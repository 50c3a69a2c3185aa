import { memoize } from '../model/collections.ts';
import { globMatcher } from '../model/globs.ts';
import type { Suite } from '../model/policy.ts';
import { changedPaths } from '../system/git-diff.ts';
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
  const isTouched = touchTest(touched, suite);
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
    return { commit, files, isTouched, isOutdated: touchTest(since, suite) };
  }
  return null;
}

/** Runners name a test's place as a file or a package folder; reports may name none, and then any test file may be it. */
function touchTest(changed: string[], suite: Suite): (file: string | null) => boolean {
  const paths = new Set(changed);
  const folders = new Set(changed.map((path) => path.slice(0, Math.max(0, path.lastIndexOf('/'))) || '.'));
  const isTestFile = suite.files ? globMatcher(suite.files) : (path: string) => LOOKS_LIKE_A_TEST.test(path);
  const touchesAnyTest = changed.some((path) => isTestFile(path));
  return memoize((file) => (file === null ? touchesAnyTest : paths.has(file) || folders.has(file)));
}
