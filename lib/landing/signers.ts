import { join } from 'node:path';
import type { SignerList } from '../evidence/statements.ts';
import { POLICY_FILE } from '../model/policy.ts';
import { shortId } from '../model/wording.ts';
import { decodeText } from '../system/decode.ts';
import { readIfPresent } from '../system/files.ts';
import { readFileAt } from '../system/git-objects.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import type { LandingContext, LandingRequest } from './load.ts';
import { policyWorktree, type FoundPolicy, type PolicyFiles } from './policy-files.ts';

const POLICY_VERSIONS_SEARCHED = 100;

type Context = Pick<LandingContext, 'repository' | 'files' | 'trust'>;

/**
 * Who may vouch for a landing; no list means anyone. They come from the trusted side even where an edit was approved.
 * The default branch's list holds beside the destination's, so that an old branch brings no removed key back.
 */
export function signersFor({ repository, files, trust }: Context, request: LandingRequest): SignerList[] {
  const policies = [request.into ?? null, null].map((into) =>
    files.first(trust.policyPlaces(request.commit, into)),
  );
  const byPlace = new Map(policies.flatMap((found) => (found ? [[found.commit, found] as const] : [])));
  return [...byPlace.values()].flatMap((found) => signersOf(repository, files, found) ?? []);
}

/** Breaking the policy must not lift its demand for signatures, so the last valid one then speaks. */
export function signersOf(repository: Repository, files: PolicyFiles, found: FoundPolicy): SignerList | null {
  const { name, commit } = found;
  const { parsed } = (!found.parsed.valid && commit && lastValidPolicy(repository, files, commit)) || found;
  if (!parsed.valid) return { name: `valid ${POLICY_FILE} in the history of ${name}`, text: null };
  if (!parsed.policy.signers) return null;
  const path = parsed.policy.signers;
  const bytes = commit
    ? path.startsWith('../')
      ? null
      : readFileAt(repository, commit, path)
    : readIfPresent(join(policyWorktree(repository) ?? repository.cwd, path));
  return { name: `${path} on ${name}`, text: bytes && decodeText(bytes) };
}

/** The newest valid policy in a branch's history. */
export function lastValidPolicy(repository: Repository, files: PolicyFiles, tip: string): FoundPolicy | null {
  const args = [
    'rev-list',
    '--first-parent',
    `--max-count=${POLICY_VERSIONS_SEARCHED}`,
    tip,
    '--',
    POLICY_FILE,
  ];
  const commits = splitLines(git(repository, args));
  files.preload(commits);
  const commit = commits.find((each) => files.at(each)?.valid);
  return commit ? files.first([{ name: shortId(commit), commit }]) : null;
}
