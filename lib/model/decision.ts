import type { OmissionKind, Receipt, ReviewRecord, WaiverRecord, ApprovalRecord } from './records.ts';

export interface Decision {
  commit: string;
  /** `bad` blames the change, `bad_policy` the policy, and `no_answer` neither. */
  outcome: 'allow' | Blame;
  reasons: Reason[];
  /** What anyone who relies on the decision should know, such as a waiver or a relaxed review mode. */
  labels: string[];
  surface: Surface;
  /** The receipts that count, one for each required suite that has run under today's definition. */
  receipts: Receipt[];
  omissions: Omission[];
  /** The links from the commit down to the trusted base; null if they do not get there. */
  chain: Link[] | null;
  /** The verdict on the commit itself, good or bad. */
  review: ReviewRecord | null;
  waiver: WaiverRecord | null;
  /** The approvals that the decision relies on. */
  approvals: ApprovalRecord[];
  needs: Needs;
}

export type Blame = 'bad' | 'bad_policy' | 'no_answer';

export interface Reason {
  code: string;
  blame: Blame;
  half: 'tests' | 'review' | 'policy';
  message: string;
  /** Further lines, such as failing tests or findings. */
  details?: string[];
  /** The suite whose log tells more. */
  log?: string;
  next: string;
}

export interface Surface {
  changedComponents: string[];
  requiredSuites: string[];
  requiredCases: string[];
  /** Suites that the change does not need, with the rule that excused each. */
  excusedSuites: { suite: string; rule: string }[];
  reviewRequired: boolean;
}

/** Tests of one file that were left out in one way and share one approval. With no tests, the file or suite. */
export interface Omission {
  kind: OmissionKind;
  suite: string | null;
  file: string | null;
  tests: string[];
  reason: string;
  filter?: string;
  /** Who or what approved it; null while it is open. */
  approvedBy: string | null;
}

export interface Link {
  head: string;
  base: string | null;
  kind: 'review' | 'reused' | 'two-engines' | 'same-tree-merge' | 'waiver';
  builders: string[];
  reviews: ReviewRecord[];
  waiver?: WaiverRecord;
}

/** The evidence that could still be made. `tried` marks what gave no answer, which only `run` repeats. */
export interface Needs {
  suites: { name: string; tried: boolean }[];
  /** The receipts are there, but were not compared with today's base and required cases. */
  comparison: boolean;
  review: ReviewNeed | null;
}

export interface ReviewNeed {
  /** The nearest covered ancestor, else the trusted base; null for the empty tree. */
  base: { id: string; tree: string } | null;
  /** The commits from the head down to `base`, children first, and who built them. */
  commits: string[];
  builders: string[];
  tried: boolean;
}
