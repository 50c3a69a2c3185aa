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
