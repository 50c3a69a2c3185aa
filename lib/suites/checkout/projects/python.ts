import { shellQuote } from '../../../system/text.ts';
import { dig, isWithin, mayBeProject, table, type ProjectFiles } from './project-files.ts';

export interface PythonProject {
  folder: string;
  setup: string | null;
  /** How the project's interpreter is started, from its folder. */
  python: string;
  usesPytest: boolean;
}

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'];
const TEST_GROUPS = ['test', 'tests', 'testing', 'dev'];
const REQUIREMENTS =
  /^((dev|tests?)[-_]requirements|requirements([-_/](dev|tests?|testing))?|tests?\/requirements)\.txt$/;
const VENV_PYTHON = '.venv/bin/python';

export const isPythonTest = (path: string): boolean => /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/.test(path);

export function pythonProjects(files: ProjectFiles): PythonProject[] {
  const tests = files.paths.filter(
    (path) => path.endsWith('.py') && isPythonTest(path) && !SAMPLE.test(path),
  );
  if (tests.length === 0) return [];
  const declared = files.foldersWith(...MANIFESTS).filter(mayBeProject);
  // One environment serves all members of a uv workspace.
  const workspaces = declared.filter((folder) =>
    dig(files.data(folder, 'pyproject.toml'), 'tool', 'uv', 'workspace'),
  );
  const folders = declared.filter(
    (folder) => !workspaces.some((top) => top !== folder && isWithin(top, folder)),
  );
  const owners = new Set(tests.map((path) => folders.findLast((folder) => isWithin(folder, path)) ?? '.'));
  return [...owners].sort().map((folder) => describe(files, folder, workspaces.includes(folder)));
}

const SAMPLE =
  /(^|\/)(\.[^/]+|_*fixtures?_*|testdata|examples?|samples?|templates?|node_modules|vendor|third[-_]?party)\//;

function describe(files: ProjectFiles, folder: string, isWorkspace: boolean): PythonProject {
  const pyproject = files.data(folder, 'pyproject.toml');
  const own = files.below(folder);
  const requirements = own.filter((path) => REQUIREMENTS.test(path));
  const declared = [...MANIFESTS, ...requirements].map((name) => files.text(folder, name)).join('\n');
  const usesPytest =
    /\bpytest\b/.test(declared) ||
    own.some((path) => /(^|\/)(conftest\.py|pytest\.ini)$/.test(path)) ||
    own.some(
      (path) => isPythonTest(path) && /^(import pytest|(async )?def test)/m.test(files.text(folder, path)),
    );
  const project = { folder, python: VENV_PYTHON, usesPytest };
  const group = TEST_GROUPS.find((name) => name in table(dig(pyproject, 'dependency-groups')));
  const extra = testExtra(pyproject, declared);
  const options = [group && `--group ${group}`, extra && `--extra ${extra}`].filter(Boolean);

  if (files.has(folder, 'uv.lock') || isWorkspace) {
    const flags = [files.has(folder, 'uv.lock') && '--frozen', isWorkspace && '--all-packages', ...options];
    return { ...project, setup: ['uv sync', ...flags.filter(Boolean)].join(' ') };
  }
  if (files.has(folder, 'poetry.lock') || dig(pyproject, 'tool', 'poetry')) {
    const optional = TEST_GROUPS.filter((name) =>
      dig(pyproject, 'tool', 'poetry', 'group', name, 'optional'),
    );
    const flags = [...optional.map((name) => ` --with ${name}`), extra ? ` --extras ${extra}` : ''].join('');
    return { ...project, setup: inVenv(`poetry install --no-interaction${flags}`) };
  }
  if (files.has(folder, 'Pipfile')) {
    return {
      ...project,
      setup: inVenv(`pipenv ${files.has(folder, 'Pipfile.lock') ? 'sync' : 'install'} --dev`),
    };
  }
  const installable =
    files.has(folder, 'setup.py') || Boolean(dig(pyproject, 'project') ?? dig(pyproject, 'build-system'));
  const wanted = [
    ...requirements
      .filter((path) => /^\s*[^#\s]/m.test(files.text(folder, path)))
      .map((path) => `-r ${path}`),
    ...(group ? groupRequirements(pyproject, group).map(shellQuote) : []),
  ];
  const needsInstall =
    extra !== undefined ||
    own.some((path) => /^src\/.*\.py$|\.(c|pyx|rs)$/.test(path)) ||
    /install_requires|^\s*(dependencies\s*=\s*\[\s*[^\]\s]|dynamic\b)/m.test(declared);
  if (wanted.length === 0 && !(installable && needsInstall))
    return { ...project, python: 'python3', setup: null };
  if (installable) wanted.unshift(`-e ${shellQuote(extra ? `.[${extra}]` : '.')}`);
  return {
    ...project,
    setup: `python3 -m venv .venv && ${VENV_PYTHON} -m pip install ${wanted.join(' ')} pytest`,
  };
}

// Poetry and pipenv install into the active environment, whatever their own settings say.
const inVenv = (command: string): string => `python3 -m venv .venv && VIRTUAL_ENV="$PWD/.venv" ${command}`;

function testExtra(pyproject: unknown, declared: string): string | undefined {
  const extras = table(dig(pyproject, 'project', 'optional-dependencies'));
  const older = /extras_require[^]*/.exec(declared)?.[0] ?? '';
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
