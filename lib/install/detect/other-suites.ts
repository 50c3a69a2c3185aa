import type { CargoProject } from '../../suites/checkout/projects/cargo.ts';
import type { GoModule } from '../../suites/checkout/projects/go.ts';
import { isWithin, relativeTo, type ProjectFiles } from '../../suites/checkout/projects/project-files.ts';
import type { PythonProject } from '../../suites/checkout/projects/python.ts';
import { shellQuote } from '../../system/text.ts';
import type { DetectedSuite } from './detected-suite.ts';
import { makeRecipes, recogniseRunner, UNRECOGNISED } from './recognise-runner.ts';

export function pythonSuite(
  files: ProjectFiles,
  project: PythonProject,
  all: PythonProject[],
): DetectedSuite {
  const { folder, installed, usesPytest, tests } = project;
  const inVenv = project.setup ? 'PATH="$PWD/.venv/bin:$PATH" ' : '';
  // What is not installed has to be found in the checkout, ahead of any copy that the machine has.
  const source = files.below(folder).some((path) => /^src\/.*\.py$/.test(path)) ? 'src:.' : '.';
  const suite = { kind: 'python', folder, ...(!installed && { env: { PYTHONPATH: source } }) };
  if (!usesPytest && files.has(folder, 'manage.py')) {
    return { ...suite, ...UNRECOGNISED, run: `${inVenv}python3 manage.py test` };
  }
  // pytest runs unittest's tests too, and counts them.
  const hasPytest = installed ? project.setup?.endsWith(' pytest') : files.findProgram('pytest');
  if (usesPytest || (hasPytest && tests.some((path) => !/(^|\/)tests\.py$/.test(path)))) {
    const ignored = all
      .filter((other) => other !== project && isWithin(folder, other.folder))
      .map((other) => ` --ignore=${shellQuote(relativeTo(folder, other.folder))}`);
    const run = inVenv + (installed ? 'python3 -m pytest' : 'pytest') + ignored.join('');
    return { ...suite, runner: 'auto', tool: 'pytest', run };
  }
  const start = tests
    .map((path) => /^(tests?)\//.exec(path)?.[1])
    .find((top) => top && !files.has(folder, `${top}/__init__.py`));
  return {
    ...suite,
    ...UNRECOGNISED,
    run: `${inVenv}python3 -m unittest discover${start ? ` -s ${shellQuote(start)}` : ''}`,
  };
}

export const goSuite = ({ folder }: GoModule): DetectedSuite => ({
  kind: 'go',
  folder,
  run: 'go test ./...',
  runner: 'auto',
  tool: 'go test',
});

export function cargoSuites(files: ProjectFiles, { folder }: CargoProject): DetectedSuite[] {
  const hasTests = files
    .below(folder)
    .some(
      (path) => path.endsWith('.rs') && /#\[(\w+::)?(rs)?test\b|\/\/[/!] ```/.test(files.text(folder, path)),
    );
  const run = 'cargo test --workspace --no-fail-fast';
  return hasTests ? [{ kind: 'rust', folder, run, runner: 'auto', tool: 'cargo test' }] : [];
}

/** For a repository in which no manifest names a test command. */
export function looseSuites(files: ProjectFiles): DetectedSuite[] {
  if (makeRecipes(files, '.', 'make test').length > 0) {
    // Without .PHONY, make takes a folder named `test` for a target that is up to date.
    const isPhony = makeRecipes(files, '.', 'make .PHONY').length > 1 || files.below('test').length === 0;
    const run = isPhony ? 'make test' : 'make --always-make test';
    const found = recogniseRunner(files, '.', [run]);
    return [{ kind: 'make', folder: '.', run, ...(found.runner === 'auto' ? found : UNRECOGNISED) }];
  }
  const usesNodeTest = files.paths.some(
    (path) =>
      /^(?!.*node_modules\/).*\btest\b.*\.[cm]?js$/.test(path) &&
      /["']node:test["']/.test(files.text('.', path)),
  );
  return usesNodeTest
    ? [{ kind: 'node', folder: '.', run: 'node --test', runner: 'auto', tool: 'node:test' }]
    : [];
}
