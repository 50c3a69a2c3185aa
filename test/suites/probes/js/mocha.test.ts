import { join } from 'node:path';
import { projectRoot } from '../../../support/sandbox.ts';
import { suiteCases } from '../../../support/suite-cases.ts';
import { mochaCases, project } from './cases.ts';

describe('the mocha probe', () => {
  suiteCases(project('mocha', join(projectRoot, 'node_modules')), {
    ...mochaCases,
    'a dry run': { run: 'mocha --dry-run', counts: '2/0/0/0', omissions: ['deselected'] },
    'TypeScript in a respawned process': {
      run: 'mocha --node-option import=tsx "test/*.test.*"',
      files: { 'test/a.test.mts': `import { it } from 'mocha'; it('a1', (): void => {});` },
      counts: '3/3/0/0',
    },
    'a script that calls the API': {
      run: 'node run.cjs',
      files: { 'run.cjs': `new (require('mocha').Mocha)().addFile('test/b.test.cjs').run();` },
      counts: '2/2/0/0',
    },
  });
});
