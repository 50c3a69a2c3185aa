import { memoize } from '../model/collections.ts';
import type { Change, ChangedPath, Landing } from '../model/landing.ts';
import { changedPaths } from '../system/git-diff.ts';
import type { Repository } from '../system/repository.ts';
import { loadOwners } from './code-owners.ts';
import { dependentsOf, isWorkspaceManifest, loadWorkspace } from './workspaces.ts';

/** What each landing changes, from its trusted base to its commit. */
export function loadChanges(repository: Repository, landings: Landing[]): Change[] {
  const ownersAt = memoize((commit: string | null) => loadOwners(repository, commit));
  const workspaceAt = memoize((tree: string) => loadWorkspace(repository, tree));
  const pairs = landings.map(({ base, range }): [string | null, string] => [
    base?.tree ?? null,
    range[0]?.tree ?? '',
  ]);
  const changed = changedPaths(repository, pairs);

  return landings.map(({ base, range, policy: { policy, trustedCommit } }, index) => {
    const paths = changed[index] ?? [];
    const rules = policy?.rules ?? [];
    const ownersOf = rules.some(({ owners }) => owners) ? ownersAt(trustedCommit) : () => [];
    const withOwners = (path: string): ChangedPath => ({ path, owners: ownersOf(path) });
    // Both sides count, so that a change cannot drop a suite by removing a dependency.
    const trees = [base?.tree, paths.some(isWorkspaceManifest) ? range[0]?.tree : undefined];
    const dependents = trees.flatMap((tree) => (tree ? dependentsOf(workspaceAt(tree), paths) : []));
    return {
      paths: paths.map(withOwners),
      dependents: dependents.map(({ folder, files }) => ({ folder, paths: files.map(withOwners) })),
    };
  });
}
