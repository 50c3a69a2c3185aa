import { outcomeOf } from '../decision/receipts.ts';
import type { Statement } from '../evidence/statements.ts';
import { groupBy, unique } from '../model/collections.ts';
import type { CommitEvidence, EvidenceRecord, OriginRecord, TestsRecord } from '../model/records.ts';
import type { EvidenceSource } from './load.ts';

/** What this clone has itself, for published records to fill in. */
export interface OwnEvidence extends EvidenceSource {
  /** Whether the clone has its own word on a commit, such as a withdrawal, that a published record must not undo. */
  overrules: (record: EvidenceRecord) => boolean;
}

export const NO_OWN_EVIDENCE: OwnEvidence = {
  evidence: () => ({ reviews: [], unreadable: [] }),
  rejections: () => ({ rejections: [], unreadable: [] }),
  approvals: [],
  overrules: () => false,
};

/** The statements' records behind one's own, for the landing of `head`. */
export function withStatements(own: OwnEvidence, head: string, statements: Statement[]): EvidenceSource {
  // A test run or an approval counts only for the commit that it was published for.
  const records = statements
    .flatMap(({ commit, records: all }) =>
      all.filter(({ kind }) => commit === head || (kind !== 'tests' && kind !== 'approval')),
    )
    .filter((record) => !own.overrules(record));
  const byCommit = groupBy(records, ({ commit }) => commit);
  return {
    evidence: (commit) => merged(own.evidence(commit), byCommit.get(commit) ?? []),
    rejections: own.rejections,
    approvals: [...own.approvals, ...records.filter((record) => record.kind === 'approval')],
  };
}

function merged(own: CommitEvidence, records: EvidenceRecord[]): CommitEvidence {
  return {
    ...own,
    origin: mergedOrigin(
      own.origin,
      records.filter((record) => record.kind === 'origin'),
    ),
    tests: mergedTests(
      own.tests,
      records.filter((record) => record.kind === 'tests'),
    ),
    reviews: [...own.reviews, ...records.filter((record) => record.kind === 'review')],
    waiver: own.waiver ?? records.findLast((record) => record.kind === 'waiver'),
  };
}

/** Anyone's word adds a builder. Only this clone's lets code run. */
function mergedOrigin(own: OriginRecord | undefined, published: OriginRecord[]): OriginRecord | undefined {
  const [first] = published;
  if (!first) return own;
  const all = own ? [own, ...published] : published;
  const builders = unique(all.flatMap((origin) => origin.builders));
  return {
    ...first,
    builders,
    assumed: unique(all.flatMap(({ assumed }) => assumed)),
    cleanMerge:
      all.some(({ cleanMerge }) => cleanMerge) &&
      all.every((each) => each.cleanMerge || each.builders.length === 0),
    runnable: own?.runnable ?? false,
  };
}

/** A suite's first current receipt counts: a failure before a pass before no answer, then one's own, then the newest. */
function mergedTests(own: TestsRecord | undefined, published: TestsRecord[]): TestsRecord | undefined {
  const all = [...(own ? [own] : []), ...published.toReversed()];
  const [first] = all;
  if (!first || published.length === 0) return own;
  const byOutcome = groupBy(
    all.flatMap(({ receipts }) => receipts),
    outcomeOf,
  );
  const receipts = (['bad', 'pass', 'no_answer'] as const).flatMap((outcome) => byOutcome.get(outcome) ?? []);
  return { ...first, receipts };
}
