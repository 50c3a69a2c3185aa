import { join } from 'node:path';
import { expect } from 'chai';
import { projectRoot } from '../support/sandbox.ts';
import { suiteCases } from '../support/suite-cases.ts';
import { project } from './probes/js/cases.ts';

const TEST = `describe('s', () => {\n  it('t', () => {});\n});\n`;
const missing = (...files) => ({
  omissions: ['file_not_loaded'],
  check: ({ receipt }) => expect(receipt.omissions.map(({ file }) => file)).to.have.members(files),
});
const tests = (...files) => Object.fromEntries(files.map((file) => [file, TEST]));

describe('files that a run did not load', () => {
  suiteCases(project('mocha', join(projectRoot, 'node_modules')), {
    'are found by name, place and text': {
      files: {
        ...tests('test/deep/plain.js', 'src/x.spec.ts', 'test/helpers/format.test.js'),
        'test/deep/saved.js': Buffer.from(`\ufeff${TEST.replaceAll('\n', '\r\n')}`, 'utf16le'),
      },
      ...missing('test/deep/plain.js', 'src/x.spec.ts', 'test/helpers/format.test.js', 'test/deep/saved.js'),
    },
    "leave out helpers, fixtures, other runners' files and other packages": {
      files: {
        ...tests('test/fixtures/a.test.js', 'examples/app/a.test.js', 'tool/test/a.js', 'src/describe.js'),
        'tool/package.json': { scripts: { test: 'mocha' } },
        'test/setup.js': 'before(() => {});',
        'test/support/shared.js': `module.exports = () => {\n  it('t', () => {});\n};`,
        'test/types.test-d.ts': TEST,
        'e2e/login.spec.ts': `import { test } from '@playwright/test';\ntest('t', () => {});`,
        'e2e/cart.spec.ts': `import { test } from './base';\ntest('t', async ({ page }) => {});`,
        'web/app.test.js': `it('t', () => expect(1).toBe(1));`,
      },
    },
    'leave out what another suite names': {
      files: tests('test/api/a.js', 'test/db/a.js', 'test/rest/a.js'),
      otherSuites: [
        { run: 'true', files: ['test/api/'] },
        { run: 'mocha test/db --ignore test/rest' },
        { run: 'eslint test' },
        { run: 'playwright test' },
        { run: 'node --test test' },
      ],
      ...missing('test/rest/a.js'),
    },
    "follow the suite's own globs": {
      files: { ...tests('src/x.test.js'), 'checks/one.js': '' },
      suite: { files: ['test/', 'checks/'] },
      ...missing('checks/one.js'),
    },
    'count a compiled test for its source alone': {
      run: `mkdir -p out/one && cp src/one/x.test.ts out/one/x.test.js && mocha test out/one`,
      files: tests('src/one/x.test.ts', 'src/two/x.test.ts'),
      ...missing('src/two/x.test.ts'),
    },
    'include the packages beside one that the run reached into': {
      run: 'mocha test packages/p/test',
      files: {
        ...tests('packages/p/test/a.js', 'packages/q/test/a.js'),
        'packages/p/package.json': {},
        'packages/q/package.json': { scripts: { test: 'mocha' } },
      },
      ...missing('packages/q/test/a.js'),
    },
  });
});
