import { globMatcher } from '../../../model/globs.ts';
import { dig, isWithin, mayBeProject, relativeTo, strings, type ProjectFiles } from './project-files.ts';

export interface CargoProject {
  folder: string;
  setup: string | null;
}

/** Workspaces, and crates that belong to none. */
export function cargoProjects(files: ProjectFiles): CargoProject[] {
  const folders = files.foldersWith('Cargo.toml');
  const workspaceOf = (folder: string): unknown => dig(files.data(folder, 'Cargo.toml'), 'workspace');
  const workspaces = folders.filter(workspaceOf);
  const isMember = (folder: string): boolean =>
    !workspaces.includes(folder) &&
    workspaces.some((top) => {
      const excluded = strings(dig(workspaceOf(top), 'exclude')).flatMap((path) => [path, `${path}/`]);
      return isWithin(top, folder) && !globMatcher(excluded)(relativeTo(top, folder));
    });
  return folders
    .filter((folder) => mayBeProject(folder) && !isMember(folder))
    .map((folder) => {
      const manifests = folders.filter((other) => isWithin(folder, other));
      const downloads = manifests.some((other) =>
        /dependencies(\.|\](\s|#.*\n)*[^\s#[])/.test(files.text(other, 'Cargo.toml')),
      );
      return { folder, setup: downloads ? 'cargo fetch' : null };
    });
}
