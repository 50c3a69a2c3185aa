import { existsSync } from 'node:fs';
import { validate, type SeenGits } from '../../model/generated/carriers.js';
import { readJsonOrNull } from '../../system/files.ts';
import { git, gitResult, type GitPlace } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { seenGitsFile } from '../layout.ts';

export const NO_GITS: SeenGits = { older: null, newer: null };

export const recordedGits = (repository: Repository): SeenGits =>
  readJsonOrNull(seenGitsFile(repository), validate) ?? NO_GITS;

/** `git hook list` came with hooks in the config. Exit code 129 is git's answer to an unknown subcommand. */
export const runsConfigHooks = (place: GitPlace): boolean =>
  gitResult(place, ['hook', 'list', 'pre-push'], { allowExit: [1, 128, 129] }).exitCode !== 129;

/** This git, and an earlier one of the other kind unless that was removed or replaced by this one. */
export function withCurrentGit(repository: Repository, { older, newer }: SeenGits): SeenGits {
  const current = git(repository, ['--exec-path']);
  const ifStillThere = (path: string | null): string | null =>
    path && path !== current && existsSync(path) ? path : null;
  return runsConfigHooks(repository)
    ? { older: ifStillThere(older), newer: current }
    : { older: current, newer: ifStillThere(newer) };
}
