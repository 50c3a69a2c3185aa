import { writeRecord } from '../evidence/write-records.ts';
import { Origins } from '../landing/lineage/origins.ts';
import { Provenance } from '../landing/lineage/provenance.ts';
import type { Landing } from '../model/landing.ts';
import type { Repository } from '../system/repository.ts';

/** Records the builders of the range's commits that were made here while no hook ran. True if there were any. */
export function recordUnseenOrigins(repository: Repository, { range }: Landing): boolean {
  const unrecorded = range.filter(({ evidence }) => !evidence.origin).map(({ id }) => id);
  if (unrecorded.length === 0) return false;
  const provenance = new Provenance(repository);
  provenance.history.untrusted(unrecorded);
  const origins = new Origins(provenance);
  const telling = unrecorded
    .filter((id) => provenance.descentOf(id))
    .reverse()
    .map((id) => origins.of(id))
    .filter(({ builders, assumed, cleanMerge }) => builders.length + assumed.length > 0 || cleanMerge);
  for (const origin of telling) writeRecord(repository, origin);
  return telling.length > 0;
}
