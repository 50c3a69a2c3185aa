import { localDependencies, readPackage, type NodePackage, type NodeProject } from './projects/node.ts';
import { dig, inFolder, type ProjectFiles } from './projects/project-files.ts';

// `run` adds each one's `pre` and `post` scripts, so only a missing `install` leaves those to be named.
const STAGES = ['install', 'prepublish', 'prepare'];
// These build nothing: they install hooks, check the package manager or apply patches that setup's key covers.
const BUILDS_NOTHING =
  /^((npx|pnpm( exec)?|yarn) (-y |--yes )?)?(husky|lefthook|simple-git-hooks|is-ci|only-allow|patch-package|manypkg|git config|echo|true|exit|node \.husky\/install\.m?js)(\s|$)/;

/** A command that runs the install scripts of the repository's own packages again; null if none builds. */
export function installScripts(files: ProjectFiles, projects: NodeProject[]): string | null {
  const commands = projects
    .filter(({ folder }) => !/^\s*ignore-scripts\s*=\s*true/m.test(files.text(folder, '.npmrc')))
    .flatMap((project) => {
      const linked = localDependencies(project).map((folder) => readPackage(files, folder));
      return [...dependenciesFirst([...linked, ...project.members]), project].flatMap((each) =>
        scriptsOf(each, project).map((name) => inFolder(each.folder, `${project.program} run ${name}`)),
      );
    });
  return commands.join(' && ') || null;
}

function scriptsOf({ folder, scripts }: NodePackage, project: NodeProject): string[] {
  const stages = STAGES.filter((stage) => {
    if (stage === 'install') return true;
    if (project.manager === 'yarn-berry') return false;
    return stage === 'prepare' || (folder === project.folder && project.manager !== 'pnpm');
  });
  const builds = (name: string): boolean =>
    !scripts[name]?.startsWith('not-in-publish ||') &&
    (scripts[name] ?? 'true').split(/&&|\|\||;/).some((part) => !BUILDS_NOTHING.test(part.trim()));
  return stages.flatMap((stage) => {
    const names = [`pre${stage}`, stage, `post${stage}`].filter(builds);
    return stage in scripts && names.length > 0 && project.manager !== 'yarn-berry' ? [stage] : names;
  });
}

export function dependenciesFirst(packages: NodePackage[]): NodePackage[] {
  const byName = new Map(packages.map((each) => [dig(each.manifest, 'name'), each]));
  const seen = new Set<NodePackage>();
  const visit = (each: NodePackage | undefined): NodePackage[] => {
    if (!each || seen.has(each)) return [];
    seen.add(each);
    return [...Object.keys(each.dependencies).flatMap((name) => visit(byName.get(name))), each];
  };
  return packages.flatMap(visit);
}
