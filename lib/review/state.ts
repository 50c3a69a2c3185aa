import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { validate, type ReviewState } from '../model/generated/review-state.js';
import { fileKey } from '../system/digest.ts';
import { readJsonOrNull } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';

type Kind = ReviewState['kind'];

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
