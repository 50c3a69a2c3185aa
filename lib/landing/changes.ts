import { derived } from '../evidence/derived.ts';
import { memoize } from '../model/collections.ts';
import type { Change, ChangedPath, Landing } from '../model/landing.ts';
import { changedPaths } from '../system/git-diff.ts';
import type { Repository } from '../system/repository.ts';
import { loadParsers } from './load-parsers.ts';
import { dependentsOf, isWorkspaceManifest } from './workspace-graph.ts';

/** What each landing changes, from its trusted base to its commit. */
export async function loadChanges(repository: Repository, landings: Landing[]): Promise<Change[]> {
  const usesOwners = landings.some(({ policy }) => policy.policy?.rules.some(({ owners }) => owners));
  const loadOwners = usesOwners ? (await import('./code-owners.ts')).loadOwners : () => () => [];
  const ownersAt = memoize((commit: string | null) => loadOwners(repository, commit));
  const workspaceAt = memoize((tree: string) =>
    derived(repository, `workspace-${tree}`, '', () => loadParsers().readWorkspace(repository, tree)),
  );
  const pairs = landings.map(({ base, range }): [string | null, string] => [
    base?.tree ?? null,
    range[0]?.tree ?? '',
  ]);
  const changed = changedPaths(repository, pairs);

  return landings.map(({ base, range, policy: { policy, trustedCommit } }, index) => {
    const paths = changed[index] ?? [];
    const ownersOf = ownersAt(trustedCommit);
    const withOwners = (path: string): ChangedPath => ({ path, owners: ownersOf(path) });
    // Both sides count, so that a change cannot drop a suite by removing a dependency.
    const trees = [base?.tree, paths.some(isWorkspaceManifest) ? range[0]?.tree : undefined];
    const dependents = trees.flatMap((tree) =>
      tree && policy?.rules.length ? dependentsOf(workspaceAt(tree), paths) : [],
    );
    return {
      paths: paths.map(withOwners),
      dependents: dependents.map(({ folder, files }) => ({ folder, paths: files.map(withOwners) })),
    };
  });
}
