import { posix } from 'node:path';
import type { NodePackage, NodeProject } from '../../suites/checkout/projects/node.ts';
import {
  dig,
  inFolder,
  strings,
  table,
  type ProjectFiles,
} from '../../suites/checkout/projects/project-files.ts';
import { dependenciesFirst } from '../../suites/checkout/install-scripts.ts';
import { testSteps } from './node-suites.ts';
import { resolveModule } from './recognise-runner.ts';
import { reachedSteps, stepsOf, stepsOfScript } from './script-steps.ts';

const TEST_SOURCE = /((^|\/)(tests?|__tests__|spec)(\/.*)?|[.-](test|spec))\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDER = /(?:^|[\s"'/])((?:dist|build|lib|out|distribution|compiled)[\w-]*)(?=[/\s"']|$)/;
const MAX_TEST_FILES_READ = 500;

/** The project's build, if its tests use what that makes. A needless one would cost time on every commit. */
export function nodeBuild(files: ProjectFiles, project: NodeProject): string | null {
  const packages = [...dependenciesFirst(project.members), project];
  const unbuilt = packages.filter(
    (each) => !buildsItself(each) && (isImportedBuilt(files, each, packages) || testsUseOutput(files, each)),
  );
  if (unbuilt.length === 0 || buildsItself(project)) return null;
  const builders = buildScript(project)
    ? [project]
    : packages.filter((each) => unbuilt.includes(each) || hasDependents(each, packages));
  const commands = builders.flatMap((each) => {
    const name = buildScript(each);
    return name ? inFolder(each.folder, `${project.program} run ${name}`) : [];
  });
  return commands.join(' && ') || null;
}

const buildScript = ({ scripts }: NodePackage): string | undefined =>
  ['build', 'compile'].find((name) => scripts[name] && !/ (--watch|-w)$/.test(scripts[name]));

/** Whether an install or the test script already runs the build. */
function buildsItself(owner: NodePackage): boolean {
  const { scripts } = owner;
  const name = buildScript(owner);
  const installing = ['install', 'prepare'].flatMap((stage) => stepsOfScript(scripts, stage));
  const steps = [...testSteps(owner), ...reachedSteps(scripts, installing)];
  return name !== undefined && stepsOf(scripts[name] ?? '').every((step) => steps.includes(step));
}

const nameOf = ({ manifest }: NodePackage): string => strings(dig(manifest, 'name'))[0] ?? '';

const hasDependents = (owner: NodePackage, packages: NodePackage[]): boolean =>
  packages.some(({ dependencies }) => Object.hasOwn(dependencies, nameOf(owner)));

const isImportedBuilt = (files: ProjectFiles, owner: NodePackage, packages: NodePackage[]): boolean =>
  hasDependents(owner, packages) && entryIsBuilt(files, owner);

function entryIsBuilt(files: ProjectFiles, { folder, manifest }: NodePackage): boolean {
  const leaves = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(table(value)).flatMap(leaves);
  return leaves([dig(manifest, 'main'), dig(manifest, 'exports'), dig(manifest, 'bin')]).some(
    (entry) =>
      !/\*|\.d\.[cm]?ts$|\/$/.test(entry) &&
      !resolveModule(files, folder, entry).some(
        (path) => !/\.[cm]?tsx?$/.test(path) || path.endsWith(posix.basename(entry)),
      ),
  );
}

function testsUseOutput(files: ProjectFiles, owner: NodePackage): boolean {
  const { folder } = owner;
  const own = files.below(folder);
  const isMissing = (text: string, from: string): boolean => {
    const found = OUTPUT_FOLDER.exec(text);
    if (!found) return false;
    const output = posix.join(
      from,
      text
        .slice(0, found.index + found[0].length)
        .split(/[\s"']/)
        .at(-1) ?? '',
    );
    return (
      resolveModule(files, '.', output).length === 0 &&
      !files.paths.some((path) => path.startsWith(`${output}/`))
    );
  };
  if (testSteps(owner).some((step) => !/\b(run|yarn|pnpm|rm|rimraf) /.test(step) && isMissing(step, folder)))
    return true;
  const entryBuilt = entryIsBuilt(files, owner);
  return own
    .filter((path) => TEST_SOURCE.test(path) && !/fixtures?_*\//.test(path))
    .slice(0, MAX_TEST_FILES_READ)
    .some((path) => {
      const from = posix.dirname(posix.join(folder, path));
      const imports = files
        .text(folder, path)
        .matchAll(/(?:from|import|require|URL|resolve|__dirname,)\s*\(?\s*["']([^"'\n]+)["']/g);
      return [...imports].some(([, name = '']) => {
        if (!name.startsWith('.')) return entryBuilt && `${name}/`.startsWith(`${nameOf(owner)}/`);
        return posix.join(from, name, '.').replace(/\/$/, '') === folder ? entryBuilt : isMissing(name, from);
      });
    });
}
