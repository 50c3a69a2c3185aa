import { homedir } from 'node:os';
import { join } from 'node:path';
import * as js from '../../suites/probes/js/cases.ts';
import { suiteCases } from '../../support/suite-cases.ts';

const tools = join(process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools'), 'js-runners');
const modules = (name) => join(tools, name, 'node_modules');
const node = (major) => [join(tools, `node${major}`, 'bin')];

for (const major of [8, 10, 11])
  describe(`mocha ${major}`, () => suiteCases(js.project('mocha', modules(`mocha${major}`)), js.mochaCases));

for (const major of [22, 24, 26])
  describe(`node:test ${major}`, () => {
    const isolation = major === 22 ? '--experimental-test-isolation' : '--test-isolation';
    suiteCases(js.nodeTestProject(node(major)), {
      ...js.nodeTestCases,
      'one process for all files, with .only and an emptied file': {
        run: `node --test ${isolation}=none`,
        files: { [js.A]: `require('node:test').only('a1', () => {});`, 'test/c.test.cjs': '' },
        counts: '3/1/0/0',
        omissions: ['deselected', 'file_not_loaded'],
      },
    });
  });

for (const major of [29, 30])
  describe(`jest ${major}`, () => suiteCases(js.jestProject(modules(`jest${major}`)), js.jestCases));

for (const major of [2, 3, 4, 5])
  describe(`vitest ${major}`, () =>
    suiteCases(js.vitestProject(modules(`vitest${major}`), node(24)), js.vitestCases));

describe('features of the newest majors', () => {
  const fail = `() => { throw new Error('broken'); }`;
  const it = `const { it } = require('node:test');`;
  suiteCases(js.nodeTestProject(node(26)), {
    'node:test expectFailure, and a tag filter': {
      run: 'node --test --experimental-test-tag-filter=x',
      files: { [js.A]: `${it} it('a1', { expectFailure: true, tags: ['x'] }, ${fail});` },
      counts: '3/0/0/1',
      omissions: ['expected_failure', 'deselected'],
    },
    'node:test replays earlier passes': {
      run: 'BAD=1 NODE_OPTIONS= $(node -p process.execPath) --test --test-rerun-failures=state.json; node --test --test-rerun-failures=state.json',
      files: { [js.A]: `${it} it('a1', () => { if (process.env.BAD) throw new Error('flake'); });` },
      counts: '3/1/0/2',
      omissions: ['passed_on_retry', 'skipped_at_runtime'],
    },
  });
  suiteCases(js.vitestProject(modules('vitest5'), node(24)), {
    'vitest .only': {
      run: 'vitest run --globals --allowOnly',
      files: { [js.A]: `it.only('a1', () => {}); it('a2', ${fail});` },
      counts: '4/3/0/0',
      omissions: ['deselected'],
    },
    'a vitest tag filter': {
      run: 'vitest run --tags-filter=x',
      files: {
        'vitest.config.mjs': `export default { test: { globals: true, tags: [{ name: 'x' }] } };`,
        [js.A]: `it('a1', { tags: ['x'] }, () => {});`,
      },
      counts: '3/1/0/0',
      omissions: ['deselected'],
    },
  });
  suiteCases(js.jestProject(modules('jest30')), {
    'a jest environment that skips a test': {
      run: 'jest --env ./environment.cjs',
      files: {
        'environment.cjs': `module.exports = class extends require('jest-environment-node').TestEnvironment { async handleTestEvent({ name, test }) { if (name === 'test_start' && test.name === 'b1') test.mode = 'skip'; } };`,
      },
      counts: '2/1/0/1',
      omissions: ['skipped_at_runtime'],
    },
  });
});

describe('wrappers', () => {
  suiteCases(
    { ...js.project('', modules('mocha10')), counts: '2/2/0/0' },
    {
      nyc: { run: 'nyc mocha' },
      c8: { run: 'c8 mocha' },
      'yarn, with a script that sets NODE_OPTIONS': {
        run: 'yarn --offline test',
        files: { 'package.json': { scripts: { test: 'NODE_OPTIONS=--no-deprecation mocha' } } },
      },
      make: { run: 'make check', files: { Makefile: 'check:\n\tmocha\n' } },
    },
  );
});
