import type {
  OriginRecord,
  ReviewFailureRecord,
  ReviewRecord,
  TestsRecord,
  WaiverRecord,
} from './generated/record.js';

export type * from './generated/record.js';
export type { Inventory, InventoryFile, TestState } from './generated/inventory.js';

/** What is known about one commit. */
export interface CommitEvidence {
  origin?: OriginRecord;
  tests?: TestsRecord;
  reviews: ReviewRecord[];
  reviewFailure?: ReviewFailureRecord;
  waiver?: WaiverRecord;
  /** Records that are there but count for nothing. */
  unreadable: UnreadableRecord[];
}

export interface UnreadableRecord {
  kind: string;
  /** A whole sentence that names the record and the cause. */
  message: string;
}
