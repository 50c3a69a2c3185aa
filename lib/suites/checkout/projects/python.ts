import { shellQuote } from '../../../system/text.ts';
import { dig, isSample, isWithin, mayBeProject, strings, table, type ProjectFiles } from './project-files.ts';

export interface PythonProject {
  folder: string;
  setup: string | null;
  /** Whether setup installs the project and its dependencies into `.venv`. */
  installed: boolean;
  usesPytest: boolean;
  /** Whether installing it compiles sources. */
  compiles: boolean;
  /** Relative to the folder. */
  tests: string[];
}

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'];
const TEST_GROUPS = ['test', 'tests', 'testing', 'dev'];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const NATIVE_BUILD = /ext.modules|maturin|scikit.build|meson|cython|setuptools.rust/i;
const REQUIREMENTS =
  /^((dev|tests?)[-_]requirements|requirements([-_/](dev|tests?|testing))?|tests?\/requirements)\.txt$/;
const NEW_VENV = 'python3 -m venv .venv';
const PIP_INSTALL = `${NEW_VENV} && .venv/bin/python -m pip install`;

/** The projects that have tests. */
export function pythonProjects(files: ProjectFiles): PythonProject[] {
  const tests = files.paths.filter((path) => path.endsWith('.py') && TEST_FILE.test(path) && !isSample(path));
  if (tests.length === 0) return [];
  const declared = files
    .foldersWith(...MANIFESTS)
    .filter((folder) => mayBeProject(folder) && !/(^|\/)tests?$/.test(folder));
  // One environment serves all members of a uv workspace.
  const workspaces = declared.filter((folder) => isUvWorkspace(files.data(folder, 'pyproject.toml')));
  const folders = declared.filter(
    (folder) => !workspaces.some((top) => top !== folder && isWithin(top, folder)),
  );
  const owners = new Set(
    tests.flatMap((path) => {
      const owner = folders.findLast((folder) => isWithin(folder, path));
      // With no manifest, a name is too little: another language's project may have a `test_server.py`.
      return owner ?? (/^\s*(async )?def test/m.test(files.text('.', path)) ? '.' : []);
    }),
  );
  return [...owners].sort().map((folder) => describe(files, folder));
}

function describe(files: ProjectFiles, folder: string): PythonProject {
  const own = files.below(folder).filter((path) => !isSample(path));
  const tests = own.filter((path) => TEST_FILE.test(path));
  const declarations = [...MANIFESTS, ...own.filter((path) => REQUIREMENTS.test(path))];
  const usesPytest =
    declarations.some((name) => /\bpytest\b/.test(files.text(folder, name))) ||
    own.some((path) => /(^|\/)(conftest\.py|pytest\.ini)$/.test(path)) ||
    tests.some((path) =>
      /^(import pytest|from pytest|(async )?def test|class Test\w*:)/m.test(files.text(folder, path)),
    );
  const install = managedSetup(files, folder) ?? pipSetup(files, folder, own);
  const pytestAlone = usesPytest ? `(pytest --version || (${PIP_INSTALL} pytest))` : null;
  return {
    folder,
    setup: install ?? pytestAlone,
    installed: install !== null,
    usesPytest,
    compiles: NATIVE_BUILD.test(manifestText(files, folder)),
    tests,
  };
}

/** For a project that uv, Poetry or pipenv manages. */
function managedSetup(files: ProjectFiles, folder: string): string | null {
  const pyproject = files.data(folder, 'pyproject.toml');
  const [group, extra] = [testGroup(pyproject), testExtra(files, folder)];
  // Poetry and pipenv install into the active environment, whatever their own settings say.
  const inVenv = `${NEW_VENV} && VIRTUAL_ENV="$PWD/.venv"`;
  if (files.has(folder, 'uv.lock') || isUvWorkspace(pyproject)) {
    return words(
      'UV_PROJECT_ENVIRONMENT=.venv uv sync',
      files.has(folder, 'uv.lock') && '--frozen',
      isUvWorkspace(pyproject) && '--all-packages',
      group && `--group ${group}`,
      extra && `--extra ${extra}`,
    );
  }
  if (files.has(folder, 'poetry.lock') || dig(pyproject, 'tool', 'poetry')) {
    const optional = TEST_GROUPS.filter((name) =>
      dig(pyproject, 'tool', 'poetry', 'group', name, 'optional'),
    );
    const groups = optional.map((name) => `--with ${name}`);
    return words(inVenv, 'poetry install --no-interaction', ...groups, extra && `--extras ${extra}`);
  }
  if (!files.has(folder, 'Pipfile')) return null;
  return words(inVenv, 'pipenv', files.has(folder, 'Pipfile.lock') ? 'sync' : 'install', '--dev');
}

/** Null for a project that needs nothing but pytest, and so no network. */
function pipSetup(files: ProjectFiles, folder: string, own: string[]): string | null {
  const pyproject = files.data(folder, 'pyproject.toml');
  const [group, extra] = [testGroup(pyproject), testExtra(files, folder)];
  const lists = own.filter((path) => REQUIREMENTS.test(path));
  const grouped = group ? groupRequirements(pyproject, group) : [];
  const needs = [
    ...lists.flatMap((path) => files.text(folder, path).split('\n')),
    ...grouped,
    ...strings(dig(pyproject, 'project', 'dependencies')),
    ...strings(extra && (dig(pyproject, 'project', 'optional-dependencies', extra) ?? extra)),
  ];
  const installable =
    files.has(folder, 'setup.py') || Boolean(dig(pyproject, 'project') ?? dig(pyproject, 'build-system'));
  const needsItself =
    ['scripts', 'entry-points'].some((key) => dig(pyproject, 'project', key)) ||
    [NATIVE_BUILD, /install_requires(?!\s*=\s*\[\s*\])|entry_points|version.file|write_to/].some((sign) =>
      sign.test(manifestText(files, folder)),
    ) ||
    own.some(
      (path) =>
        path.endsWith('/__init__.py') &&
        /importlib[._]metadata|from importlib import metadata/.test(files.text(folder, path)),
    );
  if (needs.every((line) => /^\s*(#|$|pytest\s*([<>=~!]|$))/.test(line)) && !(installable && needsItself))
    return null;
  return words(
    PIP_INSTALL,
    installable && `-e ${shellQuote(extra ? `.[${extra}]` : '.')}`,
    ...lists.map((path) => `-r ${path}`),
    ...grouped
      .filter((requirement) => requirement !== 'pytest' && !requirement.startsWith('-'))
      .map(shellQuote),
    // In a list with hashes, pip refuses any requirement that has none.
    !needs.some((line) => line.includes('--hash')) && 'pytest',
  );
}

const manifestText = (files: ProjectFiles, folder: string): string =>
  MANIFESTS.map((name) => files.text(folder, name)).join('\n');

const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

const isUvWorkspace = (pyproject: unknown): boolean => Boolean(dig(pyproject, 'tool', 'uv', 'workspace'));

const testGroup = (pyproject: unknown): string | undefined =>
  TEST_GROUPS.find((name) => dig(pyproject, 'dependency-groups', name));

function testExtra(files: ProjectFiles, folder: string): string | undefined {
  const extras = table(dig(files.data(folder, 'pyproject.toml'), 'project', 'optional-dependencies'));
  const older =
    /extras_require[^]*/.exec(files.text(folder, 'setup.py') + files.text(folder, 'setup.cfg'))?.[0] ?? '';
  return TEST_GROUPS.find(
    (name) => name in extras || new RegExp(`["']${name}["']\\s*:|^${name}\\s*=`, 'm').test(older),
  );
}

/** Spelt out, since only pip 25.1 and later know `--group`. */
function groupRequirements(pyproject: unknown, group: string, seen: string[] = []): string[] {
  if (seen.includes(group)) return [];
  return Object.values(table(dig(pyproject, 'dependency-groups', group))).flatMap((item) =>
    typeof item === 'string'
      ? item
      : groupRequirements(pyproject, String(dig(item, 'include-group')), [...seen, group]),
  );
}
