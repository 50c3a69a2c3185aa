import { commitFiles, rejectionFiles } from '../evidence/read-records.ts';
import { withdraw, writeRecord } from '../evidence/write-records.ts';
import type { Landing } from '../model/landing.ts';
import type { Repository } from '../system/repository.ts';

/** Moves the range's damaged records into the history, so that they can be made again. True if there were any. */
export function withdrawDamaged(repository: Repository, { range }: Landing): boolean {
  const damaged = range.filter(({ evidence }) => evidence.unreadable.length > 0);
  for (const { id, tree } of damaged) {
    const files = [...commitFiles(repository, id), ...rejectionFiles(repository, tree)];
    withdraw(
      repository,
      id,
      files.filter(({ record }) => !record),
    );
  }
  return damaged.length > 0;
}

/** Naming a commit in `run` lets its whole range run from then on. True if that changed anything. */
export function markRunnable(repository: Repository, { range }: Landing): boolean {
  const unmarked = range.filter(({ evidence }) => !evidence.origin?.runnable);
  for (const { id, evidence } of unmarked) {
    const blank = { version: 1, kind: 'origin', commit: id } as const;
    writeRecord(repository, { ...blank, builders: [], assumed: [], ...evidence.origin, runnable: true });
  }
  return unmarked.length > 0;
}
