import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NOTES_REF } from '../evidence/notes.ts';
import { globMatcher } from '../model/globs.ts';
import { readIfPresent } from '../system/files.ts';
import { git, splitLines } from '../system/git.ts';
import { currentBranch, type Repository } from '../system/repository.ts';
import { detectDefaultBranch } from './default-branch.ts';
import type { FoundPolicy, PolicyFiles, PolicyPlace } from './policy-files.ts';
import { lastValidPolicy } from './signers.ts';
import type { Trust } from './trust.ts';

/** Names the branch whose policy rules. It is fixed, as a push could otherwise create a likelier default. */
export const serverBranchFile = ({ gateDir }: Repository): string => join(gateDir, 'server-branch');

export const fixedServerBranch = (repository: Repository): string | null =>
  readIfPresent(serverBranchFile(repository))?.toString().trimEnd() || null;

export const fixServerBranch = (repository: Repository, branch: string): void =>
  writeFileSync(serverBranchFile(repository), `${branch}\n`);

export function serverRefs(repository: Repository): Map<string, string> {
  const listing = git(repository, [
    'for-each-ref',
    '--format=%(refname) %(objectname)',
    'refs/heads',
    NOTES_REF,
  ]);
  return new Map(splitLines(listing).map((line) => line.split(' ') as [string, string]));
}

/** HEAD's branch or, as HEAD often names one that was never pushed, the likeliest that there is. */
export function likelyDefaultBranch(repository: Repository, refs: Map<string, string>): string | null {
  const branches = [...refs.keys()].flatMap((ref) => /^refs\/heads\/(.+)/.exec(ref)?.[1] ?? []);
  const candidates = [
    currentBranch(repository),
    detectDefaultBranch(repository, []),
    'main',
    'master',
    branches[0],
  ];
  return candidates.find((name) => name && branches.includes(name)) ?? null;
}

/** A branch's policy. Deleting the file does not switch the gate off: the last valid one holds. */
export function policyOfBranch(
  repository: Repository,
  files: PolicyFiles,
  name: string,
  tip?: string,
): FoundPolicy | null {
  return tip ? (files.first([{ name, commit: tip }]) ?? lastValidPolicy(repository, files, tip)) : null;
}

/** A server trusts its own protected branches, as they were before the push. */
export function trustOfServer(
  repository: Repository,
  files: PolicyFiles,
  refs: Map<string, string>,
  root: FoundPolicy & { branch: string },
): Trust {
  const { parsed } =
    (!root.parsed.valid && root.commit && lastValidPolicy(repository, files, root.commit)) || root;
  const policy = parsed.valid ? parsed.policy : null;
  const isProtected = policy?.protected
    ? globMatcher(policy.protected)
    : (name: string) => name === root.branch;
  const matchesExempt = globMatcher(policy?.exempt ?? []);
  const tipOf = (branch: string): string | undefined => refs.get(`refs/heads/${branch}`);
  const rootPlace: PolicyPlace = { name: root.name, commit: root.commit };
  return {
    refs,
    tips: [...refs]
      .filter(([ref]) => ref.startsWith('refs/heads/') && isProtected(ref.slice('refs/heads/'.length)))
      .map(([, id]) => id),
    firstHead: null,
    isProtected,
    // Whatever reaches the default branch sets the policy, protected or not.
    isExempt: (name) => matchesExempt(name) && !isProtected(name) && name !== root.branch,
    policyPlaces: (_commit, into) => {
      const commit = into && into !== root.branch && isProtected(into) && tipOf(into);
      return commit ? [{ name: into, commit, destination: into }, rootPlace] : [rootPlace];
    },
  };
}
