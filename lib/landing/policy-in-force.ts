import type { PolicyInForce } from '../model/landing.ts';
import { digestOfParsed, POLICY_FILE, type Policy } from '../model/policy.ts';
import type { ApprovalRecord } from '../model/records.ts';
import type { PolicyFiles } from './policy-files.ts';
import type { Trust } from './trust.ts';

interface PolicyQuestion {
  commit: string;
  base: string | null;
  places: ReturnType<Trust['policyPlaces']>;
  approvals: ApprovalRecord[];
}

/** The trusted side's policy, unless a person approved the commit's edit of it. */
export function policyInForce(
  files: PolicyFiles,
  { commit, base, places, approvals }: PolicyQuestion,
): PolicyInForce {
  const trusted = files.first(places);
  if (!trusted) {
    const error = `There is no ${POLICY_FILE} on the default branch, in this commit or in the working tree.`;
    return {
      policy: null,
      error,
      source: 'nowhere',
      destination: null,
      trustedCommit: null,
      reviewerCommit: null,
      trustedDigest: null,
      edit: null,
    };
  }
  const trustedDigest = digestOfParsed(trusted.parsed);
  const inForce: PolicyInForce = {
    policy: trusted.parsed.valid ? trusted.parsed.policy : null,
    error: trusted.parsed.valid ? null : trusted.parsed.error,
    source: trusted.name,
    destination: places.find(({ name }) => name === trusted.name)?.destination ?? null,
    trustedCommit: trusted.commit,
    reviewerCommit: trusted.commit,
    trustedDigest,
    edit: null,
  };

  const own = files.at(commit);
  if (!own || digestOfParsed(own) === trustedDigest) return inForce;
  if (!own.valid) return { ...inForce, edit: { digest: own.digest, error: own.error, approval: null } };
  const { digest } = own.policy;
  const approval = approvals.find(
    ({ policyEdit }) => policyEdit?.from === trustedDigest && policyEdit.to === digest,
  );
  if (approval) {
    const approved =
      reviewerFiles(own.policy) === reviewerFiles(inForce.policy) ? null : files.at(approval.commit);
    if (approved && digestOfParsed(approved) === digest) inForce.reviewerCommit = approval.commit;
    return {
      ...inForce,
      policy: own.policy,
      error: null,
      source: 'this commit',
      edit: { digest, error: null, approval },
    };
  }
  const isMerelyBehind = base !== null && files.blobAt(base)?.id === files.blobAt(commit)?.id;
  return isMerelyBehind && inForce.policy
    ? inForce
    : { ...inForce, edit: { digest, error: null, approval: null } };
}

const reviewerFiles = (policy: Policy | null): string =>
  JSON.stringify([policy?.review.commands ?? {}, policy?.review.instructions ?? null]);
