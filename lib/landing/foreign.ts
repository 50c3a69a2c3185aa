import type { RangeCommit } from '../model/landing.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';

/** Returns a function that lists the commits of a range that were neither first made in this clone nor named in `run`. */
export function foreignFinder(repository: Repository): (range: RangeCommit[]) => string[] {
  let committedHere: Set<string> | undefined;
  const isRunnable = ({ id, evidence }: RangeCommit): boolean =>
    evidence.origin?.runnable ?? (committedHere ??= commitsInReflog(repository)).has(id);
  return (range) => range.filter((commit) => !isRunnable(commit)).map(({ id }) => id);
}

function commitsInReflog(repository: Repository): Set<string> {
  const entries = splitLines(
    git(repository, ['log', '--walk-reflogs', '--all', '--no-show-signature', '--format=%H %gs']),
  );
  return new Set(entries.flatMap((entry) => /^(\w+) commit( \((initial|merge)\))?:/.exec(entry)?.[1] ?? []));
}
