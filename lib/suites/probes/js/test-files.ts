import { join, posix } from 'node:path';
import { decodeText } from '../../../system/decode.ts';
import { readIfPresent } from '../../../system/files.ts';
import { packageScripts } from '../../package-scripts.ts';
import type { ConventionContext } from '../runner.ts';

export interface Convention {
  /** The modules that only this runner's test files import. */
  modules: string[];
  /** Whether its tests can do without an import. */
  hasGlobals: boolean;
  /** Marks the tests of another runner with the same globals, unless this runner's own have it too. */
  foreignStyle?: RegExp;
}

const SCRIPT = /(?<!\.d|-d|\.cy)\.[cm]?[jt]sx?$/;
const TEST_NAME = /\.(test|spec)\.\w+$/;
const LOOSE_TEST_NAME = /(^|[/_-])(test|spec)s?\.\w+$|(^|\/)test[_-][^/]*$|[a-z](Test|Spec)\.\w+$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//;
// What lies in these is data, or another project's.
const FOREIGN_FOLDER =
  /^(.*?\/)??_*(node_modules|(test-?)?fixtures?|test-?data|mocks?|snapshots?|examples?|samples?|templates?|vendor|third[_-]party|cypress)_*\//;
// At the start of a line: a helper that defines tests for others does so inside a function.
const TOP_LEVEL_TEST = /^(await )?(describe|context|suite|it|test)(\.\w+)*\s*[(`]/m;
const TEST_CALL = /^\s*(await )?(describe|it|test)(\.\w+)*\s*\(\s*['"`]/m;
const EXPORT = /^(export|module\.exports|exports\.)/m;
const RUNNER_IMPORT =
  /(?:\bfrom|\brequire\s*\(|\bimport\s*\(?)\s*['"](mocha|vitest|@jest\/globals|node:test|bun:test|@playwright\/[\w-]+|playwright\/test|ava|tape?|uvu|qunit|@japa\/runner|@hapi\/lab)['"]/g;
const OTHER_RUNNER_CALL =
  /\bDeno\.test\b|\bQUnit\.|\bcy\.\w+\(|\btest\.(describe|step|use)\b|async \(\{\s*page\b/;

/** The candidates that look like test files of one JavaScript runner, by their name, place and text. */
export function javascriptTestFiles(context: ConventionContext, convention: Convention): string[] {
  const { dir, candidates, filesWithTests, loaded } = context;
  const testedFolders = new Set(filesWithTests.map((file) => posix.dirname(file)));
  const testedKinds = new Set(filesWithTests.map(kindOf));
  const isInScope = scopeOf(context);
  const { foreignStyle } = convention;
  const sharesStyle = filesWithTests.slice(0, 20).some((file) => foreignStyle?.test(textOf(join(dir, file))));
  return candidates.filter((file) => {
    if (!SCRIPT.test(file)) return false;
    const isNamed = TEST_NAME.test(file);
    const isBesideTests = testedFolders.has(posix.dirname(file));
    const isPlaced =
      isBesideTests ||
      TEST_FOLDER.test(file) ||
      LOOSE_TEST_NAME.test(file) ||
      testedKinds.has(kindOf(file) || '?');
    if (!(isNamed || isPlaced) || !isInScope(file)) return false;
    const text = textOf(join(dir, file));
    const definesTests = TOP_LEVEL_TEST.test(text) || (TEST_CALL.test(text) && !EXPORT.test(text));
    if (loaded.has(file)) return isNamed;
    if (!isNamed && !definesTests) return false;
    const imported = [...text.matchAll(RUNNER_IMPORT)].map(([, name = '']) => name);
    if (imported.length > 0) return imported.some((name) => convention.modules.includes(name));
    if (OTHER_RUNNER_CALL.test(text) || (!sharesStyle && !isBesideTests && foreignStyle?.test(text)))
      return false;
    return convention.hasGlobals
      ? definesTests || isBesideTests || !EXPORT.test(text)
      : isBesideTests && isNamed;
  });
}

/** `.e2e.ts` for `login.e2e.ts`; empty for a name with one dot. */
const kindOf = (file: string): string => /\.[^./]+\.\w+$/.exec(file)?.[0] ?? '';

function textOf(path: string): string {
  try {
    return decodeText(readIfPresent(path) ?? Buffer.alloc(0));
  } catch {
    // A submodule, or a link to a folder.
    return '';
  }
}

/** Below where the runner began, but not in fixtures or in a package that is tested apart. */
function scopeOf({ dir, cwds, trackedFiles, filesWithTests }: ConventionContext): (file: string) => boolean {
  const hasTests = new Set(filesWithTests.flatMap(foldersAbove));
  const packages = trackedFiles
    .filter((file) => file.endsWith('/package.json'))
    .map((file) => posix.dirname(file));
  // A run that reaches into one package of a workspace answers for those beside it.
  const reached = new Set(
    packages
      .filter((folder) => hasTests.has(folder) && !cwds.includes(folder))
      .map((folder) => posix.dirname(folder)),
  );
  const apart = new Set(
    packages.filter(
      (folder) => !reached.has(posix.dirname(folder)) && packageScripts(join(dir, folder)).test,
    ),
  );
  return (file) => {
    const foreign = FOREIGN_FOLDER.exec(file)?.[0].slice(0, -1);
    if (foreign && !hasTests.has(foreign)) return false;
    const home = foldersAbove(file).find((folder) => cwds.includes(folder) || apart.has(folder));
    return home !== undefined && cwds.includes(home);
  };
}

/** Nearest first, down to the root, which is `''`. */
function foldersAbove(file: string): string[] {
  const parts = file.split('/');
  return parts.map((_, index) => parts.slice(0, -index - 1).join('/'));
}
