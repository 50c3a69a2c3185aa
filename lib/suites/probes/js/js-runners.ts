import type { Runner } from '../runner.ts';
import { injectPreload } from './inject.ts';
import { javascriptTestFiles, type Convention } from './test-files.ts';

/** Matches a program as a word of a command, or as the end of a path. */
const program = (pattern: string): RegExp => new RegExp(`(?:^|[\\s;&|(/"'])(?:${pattern})(?![\\w./:=-])`);

function runner(name: string, command: string, convention: Convention): Runner {
  return {
    name,
    command: program(command),
    testFiles: (context) => javascriptTestFiles(context, convention),
  };
}

const probed = (...row: Parameters<typeof runner>): Runner => ({ ...runner(...row), inject: injectPreload });

const JEST_STYLE = /\b(jest|vi)\.\w+\(|\)\.to[A-Z]\w+\(|^test\(/m;
const MOCHA_STYLE = /['"](chai|should)['"]|^\s*(before|after)\(|\bthis\.timeout\(/m;

export const jsRunners: Runner[] = [
  probed('mocha', '_?mocha', { modules: ['mocha'], hasGlobals: true, foreignStyle: JEST_STYLE }),
  {
    ...probed('node:test', '(?:node|tsx)\\s(?:[^;&|]*\\s)?--test', {
      modules: ['node:test'],
      hasGlobals: false,
    }),
    emptyRun: /^[#ℹ] tests 0$/m,
  },
  probed('jest', 'jest', { modules: ['@jest/globals'], hasGlobals: true, foreignStyle: MOCHA_STYLE }),
  probed('vitest', 'vitest', { modules: ['vitest'], hasGlobals: true, foreignStyle: MOCHA_STYLE }),
  // These have no probe. Where a command chains one with a runner that has, its files show as not loaded.
  runner('ava', 'ava', { modules: ['ava'], hasGlobals: false }),
  runner('tape', 'tape?', { modules: ['tap', 'tape'], hasGlobals: false }),
  runner('playwright', 'playwright test', { modules: ['@playwright/test'], hasGlobals: false }),
];
