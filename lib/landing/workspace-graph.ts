import { posix } from 'node:path';
import { groupBy } from '../model/collections.ts';

export interface WorkspacePackage {
  folder: string;
  name: string;
  /** By name, or by folder for `file:`, `link:` and `workspace:` paths. */
  dependencies: string[];
  files: string[];
}

export const isWorkspaceManifest = (path: string): boolean =>
  /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(path);

/** The packages that depend, directly or not, on one that holds a changed path. */
export function dependentsOf(packages: WorkspacePackage[], changed: string[]): WorkspacePackage[] {
  const folders = new Set(packages.map(({ folder }) => folder));
  const changedFolders = new Set(changed.map((path) => enclosing(folders, path)));
  const edges = packages.flatMap((user) => user.dependencies.map((used) => ({ user, used })));
  const users = groupBy(edges, ({ used }) => used);
  const affected = new Set(packages.filter(({ folder }) => changedFolders.has(folder)));
  const dependents = new Set<WorkspacePackage>();
  for (const { name, folder } of affected) {
    for (const { user } of [...(users.get(name) ?? []), ...(users.get(folder) ?? [])]) {
      affected.add(user);
      dependents.add(user);
    }
  }
  return [...dependents];
}

export function enclosing(folders: Set<string>, path: string): string {
  let folder = posix.dirname(path);
  while (folder !== '.' && !folders.has(folder)) folder = posix.dirname(folder);
  return folder;
}
