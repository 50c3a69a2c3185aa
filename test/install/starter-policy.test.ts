import { expect } from 'chai';
import { globMatcher } from '../../lib/model/globs.ts';
import { Sandbox } from '../support/sandbox.ts';
import { firstRun, starterOf } from './first-run.ts';

const LOCAL = 'export PATH="$PWD/node_modules/.bin:$PATH" &&';
const VENV = 'PATH="$PWD/.venv/bin:$PATH"';
const PIP = 'python3 -m venv .venv && .venv/bin/python -m pip install';
const NPM_INSTALL = 'npm install --no-package-lock --no-audit --no-fund';
const PYTEST = { 'tests/test_a.py': 'def test_a(): pass\n' };
const devDependencies = { dep: '1' };

const scripts = (test, others = {}) => ({ 'package.json': { scripts: { test, ...others } } });

function project(files) {
  const sandbox = new Sandbox();
  for (const name of ['pnpm', 'yarn', 'pytest']) sandbox.standIn(name, '#!/bin/sh\n');
  return sandbox.repository().write(files);
}

describe('the starter policy', () => {
  // Files, then each suite as `name runner: command`.
  const suites = {
    'a known runner': [scripts('nyc ./node_modules/.bin/_mocha'), 'unit auto: npm test'],
    'no known runner': [{ ...scripts('node test.js'), 'test.js': '' }, 'unit exit-code: npm test'],
    'a name that only looks like one': [
      scripts('node run.js --config jest.config.js'),
      'unit exit-code: npm test',
    ],
    'a node:test file': [
      { ...scripts('node test'), 'test/index.js': 'require("./a")', 'test/a.js': 'require("node:test")' },
      'unit auto: npm test',
    ],
    'scripts that call scripts': [
      scripts('run-s check:*', { 'check:a': 'yarn unit', unit: 'node --import tsx --test' }),
      'unit auto: npm test',
    ],
    'scripts that call each other': [scripts('npm run a', { a: 'npm test' }), 'unit exit-code: npm test'],
    make: [
      {
        ...scripts('make check'),
        Makefile: 'BIN = node_modules/.bin/mocha\ncheck: unit\nunit:\n\t@$(BIN) -R dot\n',
      },
      'unit auto: npm test',
    ],
    'a shell script': [
      { ...scripts('./ci/test'), 'ci/test': '#!/bin/sh\nexec jest\n' },
      'unit auto: npm test',
    ],
    'vitest, which runs once under CI': [scripts('vitest'), 'unit auto: npm test'],
    'vitest watch': [scripts('vitest watch'), `unit auto: ${LOCAL} vitest run`],
    'jest --watch': [
      scripts('TZ=UTC npm run unit', { pretest: 'npm run lint', lint: 'eslint', unit: 'jest --watch --ci' }),
      `unit auto: ${LOCAL} npm run lint && TZ=UTC jest --ci`,
    ],
    'a watch flag handed to a script': [
      scripts('npm run unit -- --watch --ci', { unit: 'jest' }),
      `unit auto: ${LOCAL} npm run unit -- --ci`,
    ],
    'arguments for a script that watches': [
      scripts('npm run unit -- --ci', { unit: 'jest --watch' }),
      `unit auto: ${LOCAL} jest --ci`,
    ],
    'a fallback in a script that watches': [
      scripts('jest --watch || true', { pretest: 'tsc' }),
      `unit auto: ${LOCAL} tsc && (jest || true)`,
    ],
    'ava last': [scripts('xo && ava'), 'unit tap: npm test -- --tap'],
    'ava in the middle': [scripts('xo && ava && tsd'), `unit tap: ${LOCAL} xo && ava --tap && tsd`],
    tape: [scripts("tape 'test/*.js'"), 'unit tap: npm test'],
    'tape with a formatter and an audit': [
      scripts('tape t.js 2>&1 | tap-spec', { posttest: 'npm audit' }),
      `unit tap: ${LOCAL} tape t.js 2>&1`,
    ],
    'only test:unit': [scripts(undefined, { 'test:unit': 'jest' }), 'unit auto: npm run test:unit'],
    'a manifest with a byte-order mark': [
      { 'package.json': '\ufeff{"scripts":\r\n{"test":"jest"}}' },
      'unit auto: npm test',
    ],
    'workspaces with their own scripts': [
      {
        'package.json': { workspaces: ['p/*'] },
        'p/a/package.json': { scripts: { test: 'jest' } },
        'p/b/package.json': { scripts: { test: 'ava' } },
        'p/c/package.json': {},
      },
      'a auto: (cd ./p/a && npm test)',
      'b tap: (cd ./p/b && npm test -- --tap)',
    ],
    'workspaces behind one script': [
      {
        ...scripts('pnpm -r test'),
        'pnpm-workspace.yaml': { packages: ['p/*'] },
        'p/a/package.json': { scripts: { test: 'vitest' } },
      },
      'unit auto: pnpm test',
    ],
    'several projects, but no fixtures or examples': [
      {
        ...scripts('jest'),
        ...PYTEST,
        "it's $(x)/go.mod": '',
        "it's $(x)/a_test.go": '',
        'untested/go.mod': '',
        'core/Cargo.toml': '[workspace]\nmembers = ["a"]',
        'core/a/Cargo.toml': '',
        'core/a/src/lib.rs': '#[test]',
        'examples/x/package.json': { scripts: { test: 'jest' } },
        'test/fixtures/y/package.json': { scripts: { test: 'jest' } },
      },
      'node auto: npm test',
      `python auto: ${VENV} pytest`,
      `it-s-x auto: (cd './it'\\''s $(x)' && go test ./...)`,
      'core auto: (cd ./core && cargo test --workspace --no-fail-fast)',
    ],
    'a script that hands over': [
      { ...scripts('cd web && npm test'), 'web/package.json': { scripts: { test: 'jest' } } },
      'web auto: (cd ./web && npm test)',
    ],
    'nested Python projects': [
      { ...PYTEST, 'tests/requirements.txt': '', 'sub/setup.py': '', 'sub/test_b.py': 'import pytest' },
      `unit auto: ${VENV} pytest --ignore=sub`,
      `sub auto: (cd ./sub && ${VENV} pytest)`,
    ],
    'a stray Python helper': [
      { ...scripts('jest'), 'tools/test_server.py': 'serve()' },
      'unit auto: npm test',
    ],
    'a mocha from before the probe': [
      { 'package.json': { scripts: { test: 'mocha -R dot' }, devDependencies: { mocha: '2.x' } } },
      `unit tap: ${LOCAL} mocha --reporter tap`,
    ],
    'a jest from before the probe': [
      { 'package.json': { scripts: { test: 'jest' }, devDependencies: { jest: '^22.4.3' } } },
      'unit exit-code: npm test',
    ],
    Django: [
      { 'manage.py': '', 'app/tests.py': '', 'requirements.txt': 'django' },
      `unit exit-code: ${VENV} python3 manage.py test`,
    ],
    'a Makefile alone': [
      { Makefile: '.PHONY: test\ntest:\n\t./check\n', 'test/a.c': '' },
      'unit exit-code: make test',
    ],
    'a target that a folder hides': [
      { Makefile: 'test:\n\t./check\n', 'test/a.c': '' },
      'unit exit-code: make --always-make test',
    ],
    'no manifest': [{ 'a.test.js': 'import "node:test"' }, 'unit auto: node --test'],
  };
  for (const [name, [files, ...expected]] of Object.entries(suites)) {
    it(`finds the suites for ${name}`, async () => {
      const { policy } = (await starterOf(project(files))).parsed;
      expect(policy.suites.map((suite) => `${suite.name} ${suite.runner}: ${suite.run}`)).to.deep.equal(
        expected,
      );
    });
  }

  const node = (manifest, files = {}) => ({ 'package.json': { devDependencies, ...manifest }, ...files });
  const setups = [
    [{ 'package.json': {} }, null],
    [node(), NPM_INSTALL],
    [node({}, { 'package-lock.json': {} }), 'npm ci --no-audit --no-fund'],
    [
      node({ packageManager: 'pnpm@9.1.0' }, { 'package-lock.json': {} }),
      'pnpm install --no-frozen-lockfile',
    ],
    [node({}, { 'pnpm-lock.yaml': '' }), 'pnpm install --frozen-lockfile'],
    [node({}, { 'yarn.lock': '' }), 'yarn install --frozen-lockfile'],
    [node({}, { 'yarn.lock': '\n__metadata:\n' }), 'yarn install --immutable'],
    [
      { 'web/package.json': { devDependencies }, 'go.mod': 'require x v1', 'a_test.go': '' },
      `(cd ./web && ${NPM_INSTALL}) && go mod download`,
    ],
    [{ 'Cargo.toml': '[dependencies]\n# none\n' }, null],
    [{ 'Cargo.toml': '[target."cfg(unix)".dev-dependencies]\nx = "1"' }, 'cargo fetch'],
    [{ ...PYTEST, 'requirements.txt': 'pytest>=8\n' }, `(pytest --version || (${PIP} pytest))`],
    [
      { ...PYTEST, 'requirements.txt': 'flask', 'requirements-dev.txt': '' },
      `${PIP} -r requirements-dev.txt -r requirements.txt pytest`,
    ],
    [
      { ...PYTEST, 'pyproject.toml': '[project.optional-dependencies]\ntest = ["mock"]' },
      `${PIP} -e '.[test]' pytest`,
    ],
    [
      { ...PYTEST, 'pyproject.toml': '[dependency-groups]\ntest = [{include-group = "a"}]\na = ["x>1"]' },
      `${PIP} 'x>1' pytest`,
    ],
    [
      { ...PYTEST, 'pyproject.toml': '[dependency-groups]\ntests = []', 'uv.lock': '' },
      'UV_PROJECT_ENVIRONMENT=.venv uv sync --frozen --group tests',
    ],
    [
      { ...PYTEST, 'poetry.lock': '' },
      'python3 -m venv .venv && VIRTUAL_ENV="$PWD/.venv" poetry install --no-interaction',
    ],
  ];
  it('finds the setup', async () => {
    for (const [files, setup] of setups) expect((await starterOf(project(files))).setup).to.equal(setup);
  });

  it('starts a package manager that is not installed through npx', async () => {
    const user = project(node({ packageManager: 'pnpm@9.1.0+sha512.0' }));
    const { setup } = await starterOf(user, { env: { ...user.sandbox.env, PATH: gitAlone(user) } });
    expect(setup).to.equal('npx --yes pnpm@9.1.0 install --no-frozen-lockfile');
  });

  it('builds only where the tests use the output', async () => {
    const library = (test, more = {}) => ({
      name: 'lib',
      main: 'dist/index.js',
      scripts: { build: 'tsc', test, ...more },
    });
    const importing = (name) => ({ 'src/a.ts': '', 'test/a.ts': `import '${name}';` });
    const workspaces = {
      'p/lib/package.json': library(),
      'p/app/package.json': { dependencies: { lib: '*' } },
    };
    const builds = [
      [{ 'package.json': library('jest'), ...importing('../src/a.js') }, null],
      [{ 'package.json': library('jest'), ...importing('../dist/a.js') }, 'npm run build'],
      [{ 'package.json': library('jest'), ...importing('../dist/a.js'), 'dist/a.js': '' }, null],
      [{ 'package.json': library('jest'), ...importing('..') }, 'npm run build'],
      [
        { 'package.json': { ...library('jest'), exports: './dist/a.js' }, ...importing('lib') },
        'npm run build',
      ],
      [{ 'package.json': library('jest'), ...importing('../lib/a.js'), 'lib/other.js': '' }, 'npm run build'],
      [{ 'package.json': library('node --test dist/') }, 'npm run build'],
      [
        { 'package.json': library('node test.js'), '.gitignore': 'gen', 'test.js': 'require("./gen/a")' },
        'npm run build',
      ],
      [{ 'package.json': library('mocha dist', { pretest: 'npm run build' }) }, null],
      [{ 'package.json': library('mocha dist', { prepare: 'tsc' }) }, null],
      [{ 'package.json': { workspaces: ['p/*'], scripts: { build: 'x' } }, ...workspaces }, 'npm run build'],
      [{ 'package.json': { workspaces: ['p/*'] }, ...workspaces }, '(cd ./p/lib && npm run build)'],
      [{ 'package.json': library('mocha dist', { postinstall: 'preconstruct dev' }) }, null],
    ];
    for (const [files, build] of builds) {
      expect((await starterOf(project(files))).build, JSON.stringify(files)).to.equal(build);
    }
  });

  it("takes npm's placeholder for no suite, and says what is missing", async () => {
    const { suites, missing, parsed, text } = await starterOf(
      project(scripts('echo "Error: no test specified" && exit 1')),
    );
    expect(suites).to.deep.equal([]);
    expect(missing.join()).to.include('No test command');
    expect(parsed.error).to.include('suites');
    expect(text).to.include('# suites:\n#   unit:');
  });

  it("keeps users' text as text", async () => {
    const branches = ['1.0', 'true', 'a#b,{c}', '!x', '(y)+', "it's"];
    const script = 'jest --watch -t "a: #b\n\u001b"';
    const user = project({ 'x\n- y/package.json': { devDependencies, scripts: { test: script } } });
    const choices = {
      defaultBranch: branches[0],
      releaseBranches: branches,
      builder: 'human',
      reviewMode: 'off',
    };
    const { parsed, suites, text } = await starterOf(user, choices);
    expect(parsed.error).to.equal(undefined);
    expect([...branches, 'y', 'a#b,c'].filter(globMatcher(parsed.policy.protected))).to.deep.equal(branches);
    expect(parsed.policy).to.include({ builder: 'human', setup: null });
    expect(parsed.policy.review.mode).to.equal('off');
    expect(parsed.policy.suites[0].run).to.equal(suites[0].run);
    expect(text).not.to.include('\u001b');
  });

  it('works as it is for a project that builds before its tests', async () => {
    const user = project({});
    user.commit({
      ...scripts('node --test --watch', { build: 'mkdir dist && cp src/a.js dist' }),
      'src/a.js': 'exports.value = 1',
      'a.test.js':
        'require("node:test")("built", () => require("node:assert").ok(require("./dist/a.js").value))',
    });
    const [{ counts, problems }] = await firstRun(user);
    expect([counts.passed, problems]).to.deep.equal([1, []]);
  });
});

function gitAlone(user) {
  user.sh('mkdir ../git-alone && ln -s "$(command -v git)" ../git-alone/git');
  return `${user.sandbox.root}/git-alone`;
}
