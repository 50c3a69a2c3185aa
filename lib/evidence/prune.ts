import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../model/collections.ts';
import { listIfPresent } from '../system/files.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { derivedDir, inventoriesDir, logsDir, recordsDir, rejectionsDir } from './layout.ts';

const HOUR_MS = 3_600_000;
const MAX_AGE_MS = 14 * 24 * HOUR_MS;
const MIB = 2 ** 20;
const BUDGETS = { logs: 500 * MIB, inventories: 200 * MIB, receipts: 500 * MIB, derived: 20 * MIB };

interface Entry {
  path: string;
  bytes: number;
  ageMs: number;
}

/** Keeps the store bounded. Logs can be huge, so they are looked at every time; records, once an hour. */
export function pruneEvidence(repository: Repository): void {
  const logs = listIfPresent(logsDir(repository)).flatMap((commit) => measure(logsDir(repository, commit)));
  remove([...logs.filter(({ ageMs }) => ageMs > MAX_AGE_MS), ...overBudget(logs, BUDGETS.logs)]);

  const stamp = join(repository.gateDir, 'pruned');
  if (ageOf(stamp) < HOUR_MS) return;
  writeFileSync(stamp, '');
  const kept = pruneUnreachable(repository);
  const inventories = kept.flatMap((commit) => measure(inventoriesDir(repository, commit)));
  const receipts = kept.flatMap((commit) => measure(join(recordsDir(repository, commit), 'tests.json')));
  const remembered = listIfPresent(derivedDir(repository)).flatMap((name) =>
    measure(join(derivedDir(repository), name)),
  );
  // These can all be made again; verdicts, waivers and approvals cannot, and are small.
  remove(overBudget(inventories, BUDGETS.inventories));
  remove(overBudget(receipts, BUDGETS.receipts));
  remove(overBudget(remembered, BUDGETS.derived));
}

/** Removes the old records of commits that no ref or worktree reaches, and returns the commits that are left. */
function pruneUnreachable(repository: Repository): string[] {
  const commits = listIfPresent(recordsDir(repository)).filter((name) => /^[0-9a-f]{40,64}$/.test(name));
  const list = (...args: string[]): string[] =>
    splitLines(
      git(repository, ['rev-list', '--ignore-missing', '--stdin', ...args], {
        input: commits.map((commit) => `${commit}\n`).join(''),
      }),
    );
  if (commits.length === 0) return [];
  const unreachable = new Set(list('--not', '--all'));
  const trees = new Map(
    list('--no-walk', '--no-commit-header', '--format=%H %T').map(
      (line) => line.split(' ') as [string, string],
    ),
  );

  const isKept = (commit: string): boolean =>
    (trees.has(commit) && !unreachable.has(commit)) || ageOf(recordsDir(repository, commit)) < MAX_AGE_MS;
  const kept = new Set(commits.filter(isKept));
  const keptTrees = new Set([...kept].map((commit) => trees.get(commit)));
  const staleRejections = listIfPresent(rejectionsDir(repository))
    .filter((tree) => !keptTrees.has(tree))
    .map((tree) => rejectionsDir(repository, tree))
    .filter((path) => ageOf(path) > MAX_AGE_MS);
  const staleRecords = commits
    .filter((commit) => !kept.has(commit))
    .map((commit) => recordsDir(repository, commit));
  remove([...staleRecords, ...staleRejections].map((path) => ({ path })));
  return [...kept];
}

/** The oldest entries, as far as the total exceeds the budget. The newest two, a run and its baseline, always stay. */
function overBudget(entries: Entry[], budget: number): Entry[] {
  let total = 0;
  return entries
    .toSorted((a, b) => a.ageMs - b.ageMs)
    .filter(({ bytes }, index) => (total += bytes) > budget && index >= 2);
}

function measure(path: string): Entry[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  const inside = stats.isDirectory() ? listIfPresent(path).flatMap((name) => measure(join(path, name))) : [];
  return [
    { path, bytes: stats.size + sum(inside.map(({ bytes }) => bytes)), ageMs: Date.now() - stats.mtimeMs },
  ];
}

const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

function remove(entries: Pick<Entry, 'path'>[]): void {
  for (const { path } of entries) rmSync(path, { recursive: true, force: true });
}
