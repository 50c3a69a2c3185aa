import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import { packageFile } from '../../../system/package-files.ts';
import { shellQuote } from '../../../system/text.ts';
import { EVENTS_VARIABLE } from '../events.ts';
import type { RunContext } from '../runner.ts';
import { PRELOAD, preloadOption, shimFolder } from './nesting.ts';

// No name may end in `-test`: Node 20's `node --test` would run the copy in `.git` as one of the project's tests.
const PROBES = ['mocha.cjs', 'nodetest.cjs', 'jest.cjs', 'vitest.cjs', 'vitest-worker.mjs'];

/** One preload serves every JavaScript runner, so only the first call of a run does anything. */
export function injectPreload(env: NodeJS.ProcessEnv, { workDir }: RunContext): NodeJS.ProcessEnv {
  // Coverage tools and transpilers leave alone what lies in a node_modules.
  const folder = join(workDir, 'node_modules', 'tegate-probes');
  if (existsSync(folder)) return {};
  mkdirSync(folder, { recursive: true });
  for (const name of PROBES) copyFileSync(packageFile('dist/probes', name), join(folder, name));
  // Task runners may drop the variables that they do not know.
  const setEvents = `process.env.${EVENTS_VARIABLE} = ${JSON.stringify(env[EVENTS_VARIABLE])};`;
  copyWithSettings(PRELOAD, join(folder, PRELOAD), setEvents);

  const preload = preloadOption(folder);
  const NODE_OPTIONS = `${preload} ${env.NODE_OPTIONS ?? ''}`.trim();
  const node = env.PATH && which.sync('node', { path: env.PATH, nothrow: true });
  if (!node) return { NODE_OPTIONS };
  const shim = shimFolder(folder);
  mkdirSync(shim);
  const settings = `tegate_shim=${shellQuote(shim)} tegate_preload=${shellQuote(preload)} tegate_node=${shellQuote(node)}`;
  copyWithSettings('node-shim.sh', join(shim, 'node'), settings);
  return { NODE_OPTIONS, PATH: `${shim}${delimiter}${env.PATH}` };
}

/** The settings go below the first line, which is a shebang or "use strict". */
function copyWithSettings(name: string, target: string, settings: string): void {
  const text = readFileSync(packageFile('dist/probes', name), 'utf8');
  writeFileSync(
    target,
    text.replace('\n', () => `\n${settings}\n`),
    { mode: 0o755 },
  );
}
