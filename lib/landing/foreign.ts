import type { RangeCommit } from '../model/landing.ts';
import type { Repository } from '../system/repository.ts';
import { Provenance } from './lineage/provenance.ts';

/** Returns a function that lists the commits of a range that were neither first made in this clone nor named in `run`. */
export function foreignFinder(repository: Repository): (range: RangeCommit[]) => string[] {
  let provenance: Provenance | undefined;
  return (range) => {
    const unrecorded = range.filter(({ evidence }) => !evidence.origin).map(({ id }) => id);
    if (unrecorded.length > 0) (provenance ??= new Provenance(repository)).history.factsOf(unrecorded);
    const isRunnable = ({ id, evidence }: RangeCommit): boolean =>
      evidence.origin?.runnable ?? provenance?.isRunnable(id) ?? false;
    return range.filter((commit) => !isRunnable(commit)).map(({ id }) => id);
  };
}
