import { delimiter, join } from 'node:path';
import { NESTED_VARIABLE } from '../events.ts';

export const PRELOAD = 'node-preload.cjs';

/** The part of NODE_OPTIONS that loads the probes in a folder. */
export const preloadOption = (folder: string): string =>
  `--require "${join(folder, PRELOAD).replace(/["\\]/g, '\\$&')}"`;

export const shimFolder = (folder: string): string => join(folder, 'bin');

export const withoutShim = (path: string | undefined, folder: string): string | undefined =>
  path?.replaceAll(`${shimFolder(folder)}${delimiter}`, '');

export const isInsideTest = (): boolean => Boolean(process.env[NESTED_VARIABLE]);

/** Keeps the probes out of whatever tests start from now on. Returns the way back. */
export function enterTests(env = process.env): () => void {
  const before = { [NESTED_VARIABLE]: undefined, NODE_OPTIONS: env.NODE_OPTIONS, PATH: env.PATH };
  assign(env, {
    [NESTED_VARIABLE]: '1',
    NODE_OPTIONS: env.NODE_OPTIONS?.replaceAll(preloadOption(__dirname), '').trim(),
    PATH: withoutShim(env.PATH, __dirname),
  });
  const during = { ...env };
  // What the tests' own set-up changed meanwhile has to stay for the next file.
  return () =>
    assign(env, Object.fromEntries(Object.entries(before).filter(([name]) => env[name] === during[name])));
}

function assign(env: NodeJS.ProcessEnv, values: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(values)) {
    if (value) env[name] = value;
    else delete env[name];
  }
}
