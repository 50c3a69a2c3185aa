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

export interface SourceNote {
  /** From SQUASH_MSG, CHERRY_PICK_HEAD or post-rewrite, whose pairs for a rebase also name other commits. */
  pairs: { source: string; made: string }[];
  /** The first line of MERGE_MSG. */
  subject?: string;
}

/** What the hooks noted beside a commit's ticket. */
export function readSourceNote(repository: Repository, commit: string): SourceNote {
  const text = readIfPresent(noteFile(repository, commit))?.toString() ?? '';
  const lines = [...text.matchAll(/^([0-9a-f]{40,64})(?: ([0-9a-f]{40,64}))?$/gm)];
  const pairs = [
    ...squashedCommits(text).map((source) => ({ source, made: commit })),
    ...lines.map(([, source = '', made = commit]) => ({ source, made })),
  ];
  return {
    pairs: pairs.filter(({ source, made }) => source !== made),
    subject: /^subject (.+)/m.exec(text)?.[1],
  };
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
