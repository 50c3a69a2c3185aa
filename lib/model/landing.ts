import type { Policy } from './policy.ts';
import type { ApprovalRecord, CommitEvidence, ReviewRecord, TestsRecord } from './records.ts';

/** Everything that the decision needs to know about letting one commit land, as plain data. */
export interface Landing {
  commit: string;
  /** The branch or tag that it would land on, if one was named. */
  into: string | null;
  /** Set when the commit needs no evidence; the range is then empty. */
  free: 'trusted' | 'exempt' | null;
  /** The trusted base; null stands for the empty tree. */
  base: { id: string; tree: string } | null;
  /** The untrusted commits, children before parents, so `commit` comes first. */
  range: RangeCommit[];
  policy: PolicyInForce;
  change: Change;
  approvals: ApprovalRecord[];
  /** The trees of review bases that lay above the trusted base until a squash took them out of the range. */
  squashedBases?: string[];
  /** The base's own run, which settles what is inherited. */
  baseTests?: TestsRecord;
  /** Commits of the range whose code may run only once someone names it in `run`. */
  foreign: string[];
  /** The working file holds an edit of the policy that is neither committed nor in force. Known only for refusals. */
  hasUncommittedEdit?: boolean;
  /** Which evidence is queued or being made. */
  inProgress: { tests: boolean; review: boolean };
}

export interface RangeCommit {
  id: string;
  tree: string;
  parents: string[];
  message: string;
  /** As now known: its signs, else those last seen on its branch, else the policy's default. */
  builders: string[];
  evidence: CommitEvidence;
  /** Rejections of this commit's tree, whichever commit was reviewed. */
  rejections: ReviewRecord[];
}

export interface PolicyInForce {
  /** null when there is none or it is invalid; `error` then says why. */
  policy: Policy | null;
  error: string | null;
  /** Where it was read, for people: `origin/main`, `this commit`, `the working file`. */
  source: string;
  /** Set when commands need `--into` to see the same one, as for a protected destination's own. */
  destination: string | null;
  /** The commit that it and CODEOWNERS come from; null for the working tree. */
  trustedCommit: string | null;
  /** Where command engines and instructions come from: the same, or the commit in which a person approved new ones. */
  reviewerCommit: string | null;
  /** The digest of the trusted policy, even if that is invalid or replaced by an approved edit. */
  trustedDigest: string | null;
  /** The commit's own policy, where the range edits it. */
  edit: { digest: string; error: string | null; approval: ApprovalRecord | null } | null;
}

export interface Change {
  /** Changed between the base and the commit. Loaded only where rules or a reader need them. */
  paths: ChangedPath[];
  /** Workspace packages that depend on a changed one, with their files. */
  dependents: { folder: string; paths: ChangedPath[] }[];
}

export interface ChangedPath {
  path: string;
  owners: string[];
}
