import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { validate, type ReviewState } from '../model/generated/review-state.js';
import { fileKey } from '../system/digest.ts';
import { listIfPresent, readJsonOrNull } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';

type Kind = ReviewState['kind'];

const LIFETIME_MS = 90 * 24 * 60 * 60 * 1000;

export const stateDir = ({ gateDir }: Repository, kind: Kind): string => join(gateDir, 'review', kind);

const stateFile = (repository: Repository, kind: Kind, key: string): string =>
  join(stateDir(repository, kind), `${fileKey(key)}.json`);

export function readState<K extends Kind>(
  repository: Repository,
  kind: K,
  key: string,
): Extract<ReviewState, { kind: K }> | null {
  const state = readJsonOrNull(stateFile(repository, kind, key), validate);
  return state?.kind === kind ? (state as Extract<ReviewState, { kind: K }>) : null;
}

export function writeState(repository: Repository, key: string, state: ReviewState): void {
  writeJson(stateFile(repository, state.kind, key), state, { durable: false });
}

export function clearState(repository: Repository, kind: Kind, key: string): void {
  rmSync(stateFile(repository, kind, key), { force: true });
}

export function removeOldState(repository: Repository): void {
  for (const kind of ['rest', 'rounds', 'accepted', 'spending'] as const) {
    const folder = stateDir(repository, kind);
    for (const file of listIfPresent(folder).map((name) => join(folder, name))) {
      const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - writtenAt > LIFETIME_MS) rmSync(file, { force: true });
    }
  }
}
