import { isWithin, mayBeProject, type ProjectFiles } from './project-files.ts';

export interface GoModule {
  folder: string;
  setup: string | null;
}

/** The modules that have tests. `go test ./...` stops at a nested one, so each is a project. */
export function goModules(files: ProjectFiles): GoModule[] {
  const folders = files.foldersWith('go.mod');
  if (folders.length === 0) return [];
  const tested = new Set(
    files.paths
      .filter((path) => path.endsWith('_test.go'))
      .map((path) => folders.findLast((folder) => isWithin(folder, path))),
  );
  return folders
    .filter((folder) => mayBeProject(folder) && tested.has(folder))
    .map((folder) => {
      const downloads =
        /^require\b/m.test(files.text(folder, 'go.mod')) && !files.has(folder, 'vendor/modules.txt');
      return { folder, setup: downloads ? 'go mod download' : null };
    });
}
