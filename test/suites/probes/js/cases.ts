import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import type { SuiteCase } from '../../../support/suite-cases.ts';

type Table = Record<string, SuiteCase>;

export const A = 'test/a.test.cjs';
const B = 'test/b.test.cjs';
const FAIL = `() => { throw new Error('broken'); }`;
const FLAKY = `let tries = 0; it('a1', () => { if (++tries < 2) throw new Error('flake'); });`;
const DIES = (how) => `it('a1', () => {}); it('a2', () => { ${how}; }); it('a3', () => {});`;
const KILL = `process.kill(process.pid, 'SIGKILL')`;

export const namesIn = ({ inventory }, file = A) =>
  inventory.find((entry) => entry.file === file).tests.map(({ name }) => name);

/** A project with two passing tests beside the file that a row writes. */
export const project = (run, modules?, path = []): SuiteCase => ({
  run,
  files: { 'package.json': {}, [B]: `it('b1', () => {}); it('b2', () => {});` },
  path: [...(modules ? [join(modules, '.bin')] : []), ...path],
  prepare: (folder) => modules && symlinkSync(modules, join(folder.path, 'node_modules')),
});

/** What every runner has to get right. `header` starts each test file. */
function commonCases(run, header = ''): Table {
  const a = (text) => ({ [A]: `${header}${text}` });
  return {
    'names tests by their titles, wherever the checkout is': {
      folder: `it's a "project" $HOME`,
      files: a(
        `describe('s', () => { for (const n of [1, 1]) it('t' + n, () => {}); it(process.cwd() + '/x', () => {}); });`,
      ),
      counts: '5/5/0/0',
      check: (result) => expect(namesIn(result)).to.deep.equal(['s > t1', 's > t1 #2', 's > x']),
    },
    'sees a failure behind || true': {
      run: `${run} || true`,
      files: a(`it('a1', ${FAIL});`),
      counts: '3/2/1/0',
      message: /broken/,
      check: ({ log }) => expect(log).to.include('broken'),
    },
    'lists declared skips': {
      files: a(
        `it('a1', () => {}); it.skip('a2', ${FAIL}); describe.skip('s', () => { it('a3', ${FAIL}); });`,
      ),
      counts: '5/3/0/2',
      omissions: ['skipped'],
    },
    'ignores a run inside a test': {
      files: {
        ...a(
          `it('a1', () => { require('node:child_process').spawnSync(process.execPath, ['fixtures/inner.cjs']); });`,
        ),
        'fixtures/inner.cjs': `require('node:test')('inner', ${FAIL});`,
      },
      counts: '3/3/0/0',
    },
    'survives a script that sets NODE_OPTIONS': {
      run: `NODE_OPTIONS=--no-deprecation ${run}`,
      files: a(`it('a1', () => { if (!process.noDeprecation) throw new Error('option lost'); });`),
      counts: '3/3/0/0',
    },
  };
}

const unloaded = (run, text = `it('a1', ${FAIL});`): SuiteCase => ({
  run,
  files: { [A]: text },
  counts: '2/2/0/0',
  omissions: ['file_not_loaded'],
});

export const mochaCases: Table = {
  ...commonCases('mocha'),
  '.only': {
    run: 'CI= mocha',
    files: { [A]: `it.only('a1', () => {}); it('a2', ${FAIL});` },
    counts: '4/1/0/0',
    omissions: ['deselected'],
  },
  'a name filter': {
    run: 'mocha -g b1',
    counts: '2/1/0/0',
    omissions: ['deselected'],
    check: ({ receipt }) =>
      expect(receipt.omissions[0]).to.deep.include({ tests: ['b2'], filter: 'grep=b1' }),
  },
  'a path filter': unloaded(`mocha ${B}`),
  'an emptied file': unloaded('mocha', '// nothing'),
  'an error after the end, behind || true': {
    run: 'mocha || true',
    files: { [A]: `after(() => process.once('beforeExit', ${FAIL}));  it('a1', () => {});` },
    problems: ['error_outside_test'],
  },
  'no test files': { run: 'mocha nothing || true', problems: ['zero_tests'], omissions: ['file_not_loaded'] },
  'skips while running': {
    files: {
      [A]: `it('a1', function () { this.skip(); }); describe('s', () => { before(function () { this.skip(); }); it('a2', ${FAIL}); });`,
    },
    counts: '4/2/0/2',
    omissions: ['skipped_at_runtime'],
  },
  'a retry': {
    run: 'mocha --retries 2',
    files: { [A]: FLAKY },
    counts: '3/3/0/0',
    omissions: ['passed_on_retry'],
  },
  'a failing hook': {
    run: 'mocha || true',
    files: { [A]: `describe('s', () => { before(${FAIL}); it('a1', () => {}); });` },
    problems: ['error_outside_test', 'tests_unfinished'],
  },
  'an import error': {
    files: { [A]: `require('./missing');` },
    problems: ['error_outside_test'],
    omissions: ['file_not_loaded'],
    message: /in test\/a.test.cjs: Cannot find module/,
  },
  'exit(0) in a test': {
    files: { [A]: DIES('process.exit(0)') },
    problems: ['ended_early'],
    message: /running "a2"/,
  },
  'an async describe': {
    run: 'mocha --exit',
    files: {
      [A]: `describe('s', async () => { it('a1', () => {}); await new Promise((done) => setTimeout(done, 60000)); it('a2', ${FAIL}); });`,
    },
    problems: ['error_outside_test'],
  },
  'tests that a hook adds, or that another file defines': {
    run: `mocha ${A}`,
    files: {
      [A]: `require('./b.test.cjs'); describe('s', function () { before(() => this.addTest(new (require('mocha').Test)('late', () => {}))); it('a1', () => {}); });`,
    },
    counts: '4/4/0/0',
  },
  'mocha inside a test': {
    files: {
      [A]: `it('a1', (done) => { const Mocha = require('mocha').Mocha ?? require('mocha'); const inner = new Mocha({ reporter: function () {} }); inner.suite.addTest(new Mocha.Test('inner', ${FAIL})); inner.run(() => done()); });`,
    },
    counts: '3/3/0/0',
  },
  '--parallel': {
    run: 'mocha --parallel --jobs 2',
    files: { [A]: `it('a1', () => {});` },
    counts: '3/3/0/0',
  },
  'a killed worker': {
    run: 'mocha --parallel --jobs 2 || true',
    files: { [A]: DIES(KILL) },
    problems: ['ended_early', 'error_outside_test'],
    message: /running "a2"/,
  },
};

const NODE = `const { describe, it, before, after } = require('node:test');\n`;
const nodeFile = (text) => ({ [A]: NODE + text });

export const nodeTestProject = (path = []): SuiteCase => ({
  ...project('node --test', undefined, path),
  files: { [B]: `${NODE}it('b1', () => {}); it('b2', () => {});`, 'test/helper.cjs': 'exports.x = 1;' },
});

export const nodeTestCases: Table = {
  ...commonCases('node --test', NODE),
  'a file run directly': { run: `node ${B}`, counts: '2/2/0/0' },
  'a script that calls run()': {
    run: 'node run.cjs',
    files: { 'run.cjs': `require('node:test').run({ files: ['${B}'] }).resume();` },
    counts: '2/2/0/0',
  },
  "the user's reporter and coverage": {
    run: 'node --test --test-reporter=tap --experimental-test-coverage',
    counts: '2/2/0/0',
    check: ({ log }) =>
      expect(log)
        .to.match(/^ok \d - b1/m)
        .and.not.include('preload'),
  },
  'subtests and concurrency': {
    files: nodeFile(
      `it('a', { concurrency: true }, (t) => Promise.all([20, 0].map((ms) => t.test('in ' + ms, () => new Promise((done) => setTimeout(done, ms))))));`,
    ),
    counts: '5/5/0/0',
    check: (result) => expect(namesIn(result)).to.deep.equal(['a', 'a > in 0', 'a > in 20']),
  },
  'a failing subtest': { files: nodeFile(`it('a', (t) => t.test('in', ${FAIL}));`), counts: '4/2/2/0' },
  '--test-only': {
    run: 'node --test --test-only',
    files: nodeFile(`it.only('a1', () => {}); describe('s', () => { it('a2', ${FAIL}); });`),
    counts: '4/1/0/0',
    omissions: ['deselected'],
  },
  'a name filter': {
    run: 'node --test --test-name-pattern=b1',
    files: nodeFile(`describe('s', () => { it('a1', ${FAIL}); it('a2', ${FAIL}); });`),
    counts: '4/1/0/0',
    omissions: ['deselected'],
    check: ({ receipt }) => expect(receipt.omissions[0].filter).to.equal('test-name-pattern=b1'),
  },
  'a path filter': unloaded(`node --test ${B}`, `${NODE}it('a1', ${FAIL});`),
  'an emptied file': unloaded('node --test', '// nothing'),
  'a skip while running, and a failing todo': {
    files: nodeFile(`it('a1', (t) => t.skip()); it.todo('a2', ${FAIL});`),
    counts: '4/2/0/2',
    omissions: ['skipped_at_runtime', 'expected_failure'],
  },
  'a failing hook in a suite': {
    run: 'node --test || true',
    files: nodeFile(`describe('s', () => { after(${FAIL}); it('a1', () => {}); });`),
    problems: ['error_outside_test'],
  },
  'a failing top-level hook': {
    run: 'node --test || true',
    files: nodeFile(`after(${FAIL}); it('a1', () => {});`),
    problems: ['error_outside_test'],
  },
  'an error after the last test': {
    run: 'node --test || true',
    files: nodeFile(`it('a1', () => { setTimeout(${FAIL}, 50); });`),
    problems: ['error_outside_test'],
  },
  'an import error': {
    files: { [A]: `require('./missing');` },
    problems: ['error_outside_test'],
    omissions: ['file_not_loaded'],
    message: /Cannot find module/,
  },
  'exit(0) in a test': {
    files: nodeFile(DIES('process.exit(0)')),
    problems: ['ended_early'],
    message: /running "a2"/,
  },
  'exit(0) between tests': {
    files: nodeFile(
      `it('a1', () => {}); setTimeout(() => process.exit(0), 200); setTimeout(() => it('a2', ${FAIL}), 400);`,
    ),
    problems: ['ended_early'],
  },
  '--test-force-exit': {
    run: 'node --test --test-force-exit',
    files: nodeFile(`it('a1', () => { setInterval(() => {}, 1000); });`),
    counts: '3/3/0/0',
  },
};

export const jestProject = (modules): SuiteCase => {
  const base = project('jest', modules);
  return { ...base, files: { ...base.files, 'package.json': { jest: JEST_CONFIG } } };
};
const JEST_CONFIG = { testRegex: '\\.test\\.cjs$', transform: {} };
const JEST_WORKERS = 'jest --maxWorkers=2 --no-cache';

export const jestCases: Table = {
  ...commonCases('jest'),
  'workers, with every kind of omission': {
    run: JEST_WORKERS,
    files: {
      [A]: `jest.retryTimes(2); ${FLAKY} it.failing('a2', ${FAIL}); it.todo('a3');`,
      'test/c.test.cjs': `it.only('c1', () => {}); it('c2', ${FAIL});`,
    },
    counts: '7/4/0/2',
    omissions: ['passed_on_retry', 'expected_failure', 'skipped', 'deselected'],
  },
  'a failure that no retry mends': {
    files: { [A]: `jest.retryTimes(1); it('a1', ${FAIL});` },
    counts: '3/2/1/0',
  },
  'a name filter': { run: 'jest -t nothing', counts: '2/0/0/0', omissions: ['deselected'] },
  'a path filter': unloaded('jest b.test'),
  'no test files': {
    run: 'jest nothing --passWithNoTests',
    problems: ['zero_tests'],
    omissions: ['file_not_loaded'],
  },
  'a file listing before the run': { run: 'jest --listTests && jest', counts: '2/2/0/0' },
  "projects, and the config's reporters": {
    files: {
      'package.json': {
        jest: {
          reporters: ['./reporter.cjs'],
          projects: ['one', 'two'].map((displayName) => ({ ...JEST_CONFIG, displayName })),
        },
      },
      'reporter.cjs': `module.exports = class { onRunComplete() { console.log('own reporter'); } };`,
    },
    counts: '4/4/0/0',
    check: (result) => {
      expect(result.log).to.include('own reporter');
      expect(namesIn(result, B)).to.include('[two] > b1');
    },
  },
  'a failing afterAll': {
    run: 'jest || true',
    files: { [A]: `afterAll(${FAIL}); it('a1', () => {});` },
    problems: ['error_outside_test'],
    message: /broken/,
  },
  'an import error': {
    run: 'jest || true',
    files: { [A]: `require('./missing');` },
    problems: ['error_outside_test'],
    omissions: ['file_not_loaded'],
  },
  'exit(0) in a test': {
    run: `jest ${A}`,
    files: { [A]: DIES('process.exit(0)'), [B]: null },
    problems: ['ended_early'],
    message: /running "a2"/,
  },
  'a killed worker': {
    run: `${JEST_WORKERS} || true`,
    files: { [A]: DIES(KILL) },
    problems: ['ended_early', 'error_outside_test'],
    message: /running "a2"/,
  },
  'a set-up that never settles': {
    run: 'jest --globalSetup ./setup.cjs',
    files: { 'setup.cjs': 'module.exports = () => new Promise(() => {});' },
    problems: ['ended_early'],
    omissions: ['file_not_loaded'],
  },
};

const VITEST = 'vitest run --globals';

export const vitestProject = (modules, path): SuiteCase => project(VITEST, modules, path);

export const vitestCases: Table = {
  ...commonCases(VITEST),
  'every kind of omission': {
    run: `${VITEST} --retry=2 --pool=threads`,
    files: { [A]: `${FLAKY} it.fails('a2', ${FAIL}); it.todo('a3'); it('a4', (context) => context.skip());` },
    counts: '6/3/0/3',
    omissions: ['passed_on_retry', 'expected_failure', 'skipped', 'skipped_at_runtime'],
  },
  'a name filter': {
    run: `${VITEST} -t 's.*a'`,
    files: { [A]: `describe('s', () => { it('a1', () => {}); it.skip('a2', () => {}); });` },
    counts: '4/1/0/1',
    omissions: ['deselected', 'skipped'],
  },
  'a path filter': unloaded(`${VITEST} b.test`),
  "projects, and the config's reporters": {
    run: 'vitest run',
    files: {
      'projects.mjs': `export default ['one', 'two'].map((name) => ({ test: { name, globals: true } }));`,
      'vitest.workspace.mjs': `export { default } from './projects.mjs';`,
      'vitest.config.mjs': `import projects from './projects.mjs'; export default { test: { projects, reporters: ['tap-flat'] } };`,
    },
    counts: '4/4/0/0',
    check: (result) => {
      expect(result.log).to.include('TAP version');
      expect(namesIn(result, B)).to.include('[two] > b1');
    },
  },
  'an unhandled rejection': {
    run: `${VITEST} || true`,
    files: {
      [A]: `it('a1', async () => { Promise.reject(new Error('broken')); await new Promise((done) => setTimeout(done, 50)); });`,
    },
    problems: ['error_outside_test'],
  },
  'a failing afterAll, and an import error': {
    run: `${VITEST} || true`,
    files: { [A]: `afterAll(${FAIL}); it('a1', () => {});`, 'test/c.test.mjs': `import './missing.mjs';` },
    problems: ['error_outside_test'],
    omissions: ['file_not_loaded'],
    message: /a.test.cjs: broken/,
  },
  'a killed worker': {
    run: `${VITEST} --dangerouslyIgnoreUnhandledErrors || true`,
    files: { [A]: DIES(KILL), [B]: null },
    problems: /crash|ended_early/,
    message: /running "a2"/,
  },
};
