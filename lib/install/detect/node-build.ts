import type { NodePackage, NodeProject } from '../../suites/checkout/projects/node.ts';
import { dig, inFolder, strings, type ProjectFiles } from '../../suites/checkout/projects/project-files.ts';
import { dependenciesFirst } from '../../suites/checkout/install-scripts.ts';
import { entryIsBuilt, testsUseOutput } from './uses-output.ts';
import { testSteps } from './node-suites.ts';
import { reachedSteps, stepsOf, stepsOfScript } from './script-steps.ts';

// These point a package's entry files at its sources, which a build would undo.
const LINKS_SOURCES = /\bpreconstruct dev\b| --stub\b/;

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
  if (steps.some((step) => LINKS_SOURCES.test(step))) return true;
  return name !== undefined && stepsOf(scripts[name] ?? '').every((step) => steps.includes(step));
}

const nameOf = ({ manifest }: NodePackage): string => strings(dig(manifest, 'name'))[0] ?? '';

const hasDependents = (owner: NodePackage, packages: NodePackage[]): boolean =>
  packages.some(({ dependencies }) => Object.hasOwn(dependencies, nameOf(owner)));

const isImportedBuilt = (files: ProjectFiles, owner: NodePackage, packages: NodePackage[]): boolean =>
  hasDependents(owner, packages) && entryIsBuilt(files, owner);
