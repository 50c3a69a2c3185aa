import { posix } from 'node:path';
import type { Projects } from './projects/detect-projects.ts';
import { localDependencies, type NodeProject } from './projects/node.ts';
import { dig, isWithin, strings, table, type ProjectFiles } from './projects/project-files.ts';

const NATIVE_SOURCE = /\.(c|cc|cpp|h|hpp|pyx|pxd|rs)$/;
const INJECTS_ALL = /^inject-?workspace-?packages\s*[:=]\s*true/im;
const COPIES_PYTHON_PROJECT =
  /--no-editable|setup\.py install|pip3? install (?:(?!-e |--editable |&&).)*(?<!\S)["']?\.(?![\w./])/;

/** The paths that an install copies or compiles. Unlike a link, the result would not follow the next commit. */
export function installedSources(files: ProjectFiles, { node, python }: Projects, command: string): string[] {
  const packages = node.flatMap((project) => [project, ...project.members]);
  const compiled = [
    ...python.filter(({ compiles }) => compiles),
    ...packages.filter(({ folder }) => files.has(folder, 'binding.gyp')),
  ];
  return [
    ...packages.flatMap(localDependencies),
    ...node.flatMap((project) => injectedWorkspaces(files, project)),
    ...python.flatMap(({ folder }) => localRequirements(files, folder)),
    ...(COPIES_PYTHON_PROJECT.test(command) ? ['.'] : []),
    ...compiled.flatMap(({ folder }) =>
      files.paths.filter((path) => isWithin(folder, path) && NATIVE_SOURCE.test(path)),
    ),
  ];
}

function injectedWorkspaces(files: ProjectFiles, project: NodeProject): string[] {
  const injectsAll = ['pnpm-workspace.yaml', '.npmrc'].some((name) =>
    INJECTS_ALL.test(files.text(project.folder, name)),
  );
  const isInjected = (name: string): boolean =>
    [project, ...project.members].some(
      ({ manifest, dependencies }) =>
        dig(manifest, 'dependenciesMeta', name, 'injected') ?? (injectsAll && name in dependencies),
    );
  return project.members
    .filter(({ manifest }) => isInjected(String(dig(manifest, 'name'))))
    .map(({ folder }) => folder);
}

/** Python requirements that are paths, and not editable. */
function localRequirements(files: ProjectFiles, folder: string): string[] {
  const tool = dig(files.data(folder, 'pyproject.toml'), 'tool');
  const groups = [dig(tool, 'poetry'), ...Object.values(table(dig(tool, 'poetry', 'group')))];
  const declared = [dig(tool, 'uv', 'sources'), ...groups.map((group) => dig(group, 'dependencies'))]
    .flatMap((sources) => Object.values(table(sources)))
    .filter((source) => !dig(source, 'editable') && !dig(source, 'develop'))
    .flatMap((source) => strings(dig(source, 'path')));
  const listed = files
    .below(folder)
    .filter((path) => path.endsWith('.txt') && path.includes('requirements'))
    .flatMap((path) => files.text(folder, path).match(/^(\.|[\w-]+\/)[^\s[;]*/gm) ?? []);
  return [...declared, ...listed].map((path) => posix.join(folder, path).replace(/\/$/, ''));
}
