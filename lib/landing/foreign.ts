import type { RangeCommit } from '../model/landing.ts';
import type { Repository } from '../system/repository.ts';
import { Provenance } from './lineage/provenance.ts';

/** Those of the commits that were neither first made in this clone nor named in `run`. */
export function foreignAmong(repository: Repository, commits: RangeCommit[]): Set<string> {
  const unrecorded = commits.filter(({ evidence }) => !evidence.origin).map(({ id }) => id);
  const provenance = unrecorded.length > 0 ? new Provenance(repository) : null;
  // One git process for all of them.
  provenance?.history.factsOf(unrecorded);
  const isRunnable = ({ id, evidence }: RangeCommit): boolean =>
    evidence.origin?.runnable ?? provenance?.isRunnable(id) ?? false;
  return new Set(commits.filter((commit) => !isRunnable(commit)).map(({ id }) => id));
}
