import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SetupState } from '../../model/generated/setup-state.js';
import { remove } from './remove.ts';
import { staysInside } from './stays-inside.ts';

type Kept = SetupState['kept'];
type Stamps = Kept[string];

const DEPENDENCIES =
  /(^|\/)(node_modules|bower_components|vendor|\.bundle|\.yarn(\/[^/]+)?|\.pnp\.[^/]+|[^/]+\.egg-info)$/;
// Where compilers and bundlers cache their output among the installed packages.
const BUILD_CACHE = /^\.(cache|tmp|vite|vitest|vite-temp)$/;

export const holdsDependencies = (dir: string, path: string): boolean =>
  DEPENDENCIES.test(path) || existsSync(join(dir, path, 'pyvenv.cfg'));

/** Copied files are left out, so that each commit gets them anew. */
export function stampKept(dir: string, paths: string[], copied: Set<string>): Kept {
  const stamps = (path: string): Stamps =>
    Object.fromEntries(Object.entries(stampsOf(dir, path)).filter(([entry]) => !copied.has(entry)));
  return Object.fromEntries(paths.map((path) => [path, stamps(path)]));
}

/** Removes what a build or a test has added to the kept paths. */
export async function sweepKept(dir: string, kept: Kept): Promise<void> {
  for (const [path, stamps] of Object.entries(kept)) {
    const now = stampsOf(dir, path);
    const caches = now[path] === 'folder' && path.endsWith('node_modules') ? namesIn(dir, path, true) : [];
    const added = Object.keys(now).filter((entry) => !Object.hasOwn(stamps, entry));
    for (const entry of [...caches, ...added]) await remove(join(dir, entry));
  }
}

/** Whether all that setup left is still as it left it. */
export const isIntact = (dir: string, kept: Kept): boolean =>
  Object.entries(kept).every(([path, stamps]) => {
    const now = stampsOf(dir, path);
    return Object.entries(stamps).every(([entry, stamp]) => now[entry] === stamp);
  });

/** Installed packages are too many to walk on each commit, so only their top level is noted. */
function stampsOf(dir: string, top: string): Stamps {
  const stamps: Stamps = {};
  const visit = (path: string): void => {
    if (!existsSync(join(dir, path))) return;
    const stats = lstatSync(join(dir, path));
    stamps[path] = stats.isDirectory() ? 'folder' : `${stats.size} ${stats.mtimeMs}`;
    if (!stats.isDirectory()) return;
    const entries = namesIn(dir, path, false);
    if (!holdsDependencies(dir, path)) entries.forEach(visit);
    else for (const entry of entries) stamps[entry] = 'installed';
  };
  if (staysInside(dir, top)) visit(top);
  return stamps;
}

const namesIn = (dir: string, folder: string, caches: boolean): string[] =>
  readdirSync(join(dir, folder))
    .filter((name) => (folder.endsWith('node_modules') && BUILD_CACHE.test(name)) === caches)
    .map((name) => `${folder}/${name}`);
