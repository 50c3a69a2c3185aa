import { appendFileSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum } from '../model/collections.ts';
import {
  validate,
  type Resumption,
  type ReviewState,
  type Spending,
} from '../model/generated/review-state.js';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { jsonLines } from './json.ts';
import { removeOldState, stateDir } from './state.ts';

export type Spend = Omit<Spending, 'kind'>;

/** Since local midnight. The cost holds only what engines report. */
export const todaysSpend = (repository: Repository): Spend => total(readLedger(repository));

/** The reviews that count towards the daily limit. */
export function reviewsSinceResumption(repository: Repository): { reviews: number; resumed: boolean } {
  const ledger = readLedger(repository);
  const resumption = ledger.findLastIndex(({ kind }) => kind === 'resumption');
  return { reviews: total(ledger.slice(resumption + 1)).reviews, resumed: resumption >= 0 };
}

export function addToLedger(repository: Repository, line: Spending | Resumption): void {
  const file = ledgerFile(repository);
  // A day's first line is the occasion to tidy up.
  if (!existsSync(file)) removeOldState(repository);
  makePrivateDir(dirname(file));
  // The line break comes first, so that a line cut short by a full disk spoils no other.
  appendFileSync(file, `\n${JSON.stringify(line)}`, { mode: 0o600 });
}

function ledgerFile(repository: Repository): string {
  const now = new Date();
  return join(
    stateDir(repository, 'spending'),
    `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}.jsonl`,
  );
}

const readLedger = (repository: Repository): ReviewState[] =>
  jsonLines(String(readIfPresent(ledgerFile(repository)) ?? '')).filter((line) => validate(line));

function total(ledger: ReviewState[]): Spend {
  const lines = ledger.filter((line) => line.kind === 'spending');
  const totalOf = (key: keyof Spend): number => Math.max(0, sum(lines.map((line) => line[key])));
  return { reviews: totalOf('reviews'), tokens: totalOf('tokens'), costUsd: totalOf('costUsd') };
}
