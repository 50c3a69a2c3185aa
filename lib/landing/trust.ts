import { readInstallation } from '../evidence/installation.ts';
import { memoize } from '../model/collections.ts';
import { globMatcher } from '../model/globs.ts';
import { DEFAULT_REMOTES } from '../model/policy.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { detectDefaultBranch, followRename } from './default-branch.ts';
import { WORKING_FILE, type PolicyFiles, type PolicyPlace } from './policy-files.ts';

const HEADS = 'refs/heads/';

/** Whose word counts. A clone trusts its remotes; `verify` and a server supply their own. */
export interface Trust {
  /** The commits that need no evidence, with all their ancestors. */
  tips: string[];
  /** Stands in for the tips where a commit has no trusted ancestor. */
  firstHead: string | null;
  /** Whether a merge into the branch needs evidence. */
  isProtected: (branch: string) => boolean;
  isExempt: (branchOrTag: string) => boolean;
  /** Where the policy for a landing may be, most trusted first. `destination` is the `--into` that a command needs to find it too. */
  policyPlaces: (commit: string, into: string | null) => (PolicyPlace & { destination?: string })[];
  /** Every branch and remote-tracking ref, and the notes, by full name. */
  refs: Map<string, string>;
}

/** `commits` are those about to be judged: the first one's policy says what is protected until the default branch has one. */
export function trustOfClone(repository: Repository, files: PolicyFiles, commits: string[]): Trust {
  const installation = readInstallation(repository);
  const firstRemotes = installation?.remotes ?? DEFAULT_REMOTES;
  const refs = readRefs(repository);
  const defaultBranch = installation
    ? followRename(repository, installation.defaultBranch, firstRemotes, refs)
    : detectDefaultBranch(repository, firstRemotes);

  const tip = (name: string, ref: string): PolicyPlace[] => {
    const commit = refs.get(ref);
    return commit ? [{ name, commit }] : [];
  };
  const tipsOn = (branch: string, names: string[]): PolicyPlace[] =>
    names.flatMap((remote) => tip(`${remote}/${branch}`, `refs/remotes/${remote}/${branch}`));
  const newestOf = memoize((ids: string) =>
    splitLines(git(repository, ['merge-base', '--independent', ...ids.split(' ')])),
  );
  // A fork's branch that merely lags behind upstream's would otherwise keep an old policy in force.
  const remoteTips = (branch: string, names: string[]): PolicyPlace[] => {
    const places = tipsOn(branch, names);
    const ids = places.flatMap(({ commit }) => commit ?? []);
    files.preload(ids);
    if (new Set(ids.map((id) => files.blobAt(id)?.id)).size < 2) return places;
    const isNewest = ({ commit }: PolicyPlace): boolean => newestOf(ids.join(' ')).includes(commit ?? '');
    return [...places.filter(isNewest), ...places.filter((place) => !isNewest(place))];
  };
  const localTip = (branch: string): PolicyPlace[] => tip(branch, HEADS + branch);
  const ownPlaces = (own: string[]): PolicyPlace[] => [
    ...own.map((commit) => ({ name: 'this commit', commit })),
    WORKING_FILE,
  ];

  // The policy names the remotes that it is read from, so a first reading finds out which those are.
  const everyTip = [...tipsOn(defaultBranch, firstRemotes), ...localTip(defaultBranch)];
  files.preload([...everyTip.flatMap(({ commit }) => commit ?? []), ...commits]);
  const firstPlaces = [...remoteTips(defaultBranch, firstRemotes), ...localTip(defaultBranch)];
  const firstReading = files.first([...firstPlaces, ...ownPlaces(commits.slice(0, 1))])?.parsed;
  const named = firstReading?.valid ? firstReading.policy.remotes : firstRemotes;
  const defaultTips = [...remoteTips(defaultBranch, named), ...remoteTips(defaultBranch, firstRemotes)];
  const root = files.first(defaultTips)?.parsed ?? firstReading;
  const policy = root?.valid ? root.policy : null;

  const remotes = policy?.remotes ?? firstRemotes;
  const isListed = policy?.protected
    ? globMatcher(policy.protected)
    : (name: string) => name === defaultBranch;
  // After `git branch -M main`, the policy may still have the old name.
  const formerNames = [installation?.defaultBranch, installation?.formerDefaultBranch];
  const matchesProtected = (name: string): boolean =>
    isListed(name) || (name === defaultBranch && formerNames.some((former) => former && isListed(former)));
  const matchesExempt = globMatcher(policy?.exempt ?? []);
  const isTrustedRef = (ref: string): boolean =>
    remotes
      .map((remote) => `refs/remotes/${remote}/`)
      .some((at) => ref.startsWith(at) && matchesProtected(ref.slice(at.length)));

  // With no destination named, the tip of a release branch is on its way to that branch.
  const homes = new Map(
    [...refs]
      .filter(([ref, commit]) => ref.startsWith(HEADS) && commit !== refs.get(HEADS + defaultBranch))
      .map(([ref, commit]) => [commit, ref.slice(HEADS.length)] as const)
      .filter(([, branch]) => matchesProtected(branch) && tipsOn(branch, remotes).length > 0),
  );

  return {
    refs,
    tips: [...refs].filter(([ref]) => isTrustedRef(ref)).map(([, commit]) => commit),
    firstHead: installation?.firstHead ?? null,
    // A broken policy may have protected any branch.
    isProtected: (branch) => root?.valid === false || matchesProtected(branch),
    // Whatever reaches a protected branch becomes trusted, so no such branch is exempt.
    isExempt: (name) => matchesExempt(name) && !matchesProtected(name),
    policyPlaces: (commit, named) => {
      const into = named ?? homes.get(commit);
      const destination = into && into !== defaultBranch && matchesProtected(into) ? into : null;
      const atDestination = (find: (branch: string) => PolicyPlace[]): ReturnType<Trust['policyPlaces']> =>
        destination ? find(destination).map((place) => ({ ...place, destination })) : [];
      const places = [
        ...atDestination((branch) => remoteTips(branch, remotes)),
        ...defaultTips,
        // A local branch that the remote lacks is the change itself, so the default branch speaks first.
        ...localTip(defaultBranch),
        ...atDestination(localTip),
        ...ownPlaces([commit]),
      ];
      return homes.has(commit) ? places.map((place) => ({ ...place, destination: into })) : places;
    },
  };
}

function readRefs(repository: Repository): Map<string, string> {
  const args = [
    'for-each-ref',
    '--format=%(refname) %(objectname)',
    'refs/remotes',
    'refs/heads',
    'refs/notes',
  ];
  return new Map(splitLines(git(repository, args)).map((line) => line.split(' ') as [string, string]));
}
