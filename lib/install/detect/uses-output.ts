import { posix } from 'node:path';
import ignore from 'ignore';
import type { NodePackage } from '../../suites/checkout/projects/node.ts';
import {
  dig,
  isWithin,
  relativeTo,
  table,
  type ProjectFiles,
} from '../../suites/checkout/projects/project-files.ts';
import { testSteps } from './node-suites.ts';
import { resolveModule } from './recognise-runner.ts';

const TEST_SOURCE = /((^|\/)(tests?|__tests__|spec)(\/.*)?|[.-](test|spec))\.[cm]?[jt]sx?$/;
const OUTPUT = /^(dist|build|lib|out|distribution|compiled)[\w-]*(\/|$)/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const STARTED_FILE = /(?:URL\(|resolve\(|dirname,)\s*["']([^"'\n]+)["']/g;
const MAX_TEST_FILES_READ = 500;

/** Whether the files that a package offers are not among its sources. */
export function entryIsBuilt(files: ProjectFiles, { folder, manifest }: NodePackage): boolean {
  const leaves = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(table(value)).flatMap(leaves);
  const isSource = (entry: string): boolean =>
    files.has(folder, entry) ||
    resolveModule(files, folder, entry).some((path) => !/\.[cm]?tsx?$/.test(path));
  return leaves(['main', 'exports', 'bin'].map((key) => dig(manifest, key))).some(
    (entry) => !/\*|\.d\.[cm]?ts$|\/$/.test(entry) && !isSource(entry),
  );
}

/** Whether a package's test command or test files name something that only a build can make. */
export function testsUseOutput(files: ProjectFiles, owner: NodePackage): boolean {
  const { folder, manifest } = owner;
  const own = files.below(folder);
  const ignored = ignore().add(files.text('.', '.gitignore')).add(files.text(folder, '.gitignore'));
  const inPackage = (path: string): string => (isWithin(folder, path) ? relativeTo(folder, path) : path);
  const isAbsentOutput = (path: string): boolean =>
    OUTPUT.test(path) &&
    resolveModule(files, folder, path).length === 0 &&
    !own.some((other) => other.startsWith(path.replace(/\*.*/, '')));
  const isGenerated = (path: string): boolean =>
    /^(?!\.|.*node_modules)/.test(path) && !files.has(folder, path) && ignored.ignores(path);
  const ownName = dig(manifest, 'exports') ? String(dig(manifest, 'name')) : null;
  const entryBuilt = entryIsBuilt(files, owner);

  const usesOutput = (test: string): boolean => {
    const text = files.text(folder, test);
    const target = (name: string): string => posix.join(folder, posix.dirname(test), name).replace(/\/$/, '');
    const isBuilt = (name: string): boolean => {
      if (!name.startsWith('.')) return entryBuilt && ownName !== null && isWithin(ownName, name);
      if (target(name) === folder) return entryBuilt;
      return isAbsentOutput(inPackage(target(name))) || isGenerated(inPackage(target(name)));
    };
    return (
      [...text.matchAll(IMPORT)].some(([, name = '']) => isBuilt(name)) ||
      [...text.matchAll(STARTED_FILE)].some(([, name = '']) => isAbsentOutput(inPackage(target(name))))
    );
  };
  const commands = testSteps(owner).filter((step) => !/\b(npm|yarn|pnpm|rm|rimraf|run-[sp]) /.test(step));
  const tests = own.filter((path) => TEST_SOURCE.test(path) && !/fixtures?_*\//.test(path));
  return (
    commands
      .flatMap((step) => step.split(/[\s"']+/))
      .some((word) => isAbsentOutput(word.replace(/^\.\//, ''))) ||
    tests.slice(0, MAX_TEST_FILES_READ).some(usesOutput)
  );
}
