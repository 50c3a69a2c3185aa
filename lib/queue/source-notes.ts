import { appendFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { squashedCommits } from '../landing/lineage/provenance.ts';
import { listIfPresent, makePrivateDir, readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { ticketsDir } from './layout.ts';

/** A note outlives its ticket, as it may serve a second one, or belong to a commit that was never made. */
const KEPT_MS = 60 * 60 * 1000;

const noteFile = (repository: Repository, commit = ''): string =>
  join(dirname(ticketsDir(repository)), 'sources', commit);

/**
 * What the hooks noted beside a commit's ticket: SQUASH_MSG or CHERRY_PICK_HEAD, which name that commit's sources,
 * and post-rewrite's pairs, which for a rebase also name other commits'.
 */
export function readSourceNote(repository: Repository, commit: string): { source: string; made: string }[] {
  const text = readIfPresent(noteFile(repository, commit))?.toString() ?? '';
  const pairs = [...text.matchAll(/^([0-9a-f]{40,64})(?: ([0-9a-f]{40,64}))?$/gm)];
  return [
    ...squashedCommits(text).map((source) => ({ source, made: commit })),
    ...pairs.map(([, source = '', made = commit]) => ({ source, made })),
  ].filter(({ source, made }) => source !== made);
}

export function noteSources(repository: Repository, commit: string, note: string): void {
  makePrivateDir(noteFile(repository));
  appendFileSync(noteFile(repository, commit), note);
}

export function pruneSourceNotes(repository: Repository): void {
  for (const name of listIfPresent(noteFile(repository))) {
    const path = noteFile(repository, name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}
