import { existsSync, rmSync } from 'node:fs';
import { validate, type SeenGits } from '../../model/generated/carriers.js';
import { readJsonOrNull } from '../../system/files.ts';
import { git, gitResult } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { carriersDir, seenGitsFile } from '../layout.ts';
import { putFile } from '../put-file.ts';
import { setConfigHooks } from './config-hooks.ts';
import { gateEvents } from './events.ts';
import { readHookSettings } from './git-config.ts';
import { setFolderHooks } from './hooks-folder.ts';

export function ensureCarriers(repository: Repository): boolean {
  const gits = seenGits(repository);
  putFile(seenGitsFile(repository), `${JSON.stringify(gits)}\n`);
  const events = gateEvents();
  const settings = readHookSettings(repository);
  return [
    setConfigHooks(repository, settings, gits.newer ? events : []),
    setFolderHooks(repository, gits, gits.older ? events : []),
  ].includes(true);
}

export function removeCarriers(repository: Repository): void {
  setConfigHooks(repository, readHookSettings(repository), []);
  setFolderHooks(repository, { older: null, newer: null }, []);
  rmSync(carriersDir(repository), { recursive: true, force: true });
}

/** This git, and an earlier one of the other kind unless it was removed or replaced by this one. */
function seenGits(repository: Repository): SeenGits {
  const earlier = readJsonOrNull(seenGitsFile(repository), validate);
  const current = git(repository, ['--exec-path']);
  const other = (path: string | null = null): string | null =>
    path && path !== current && existsSync(path) ? path : null;
  const isNewer =
    gitResult(repository, ['hook', 'list', 'pre-push'], { allowExit: [1, 128, 129] }).exitCode !== 129;
  return isNewer
    ? { older: other(earlier?.older), newer: current }
    : { older: current, newer: other(earlier?.newer) };
}
