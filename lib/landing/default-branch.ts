import { git, splitLines, type GitPlace } from '../system/git.ts';
import { currentBranch } from '../system/repository.ts';

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

/** What the remote calls its default, else a branch with a usual name, else the current one. */
export function detectDefaultBranch(place: GitPlace, remotes: string[]): string {
  return findDefaultBranch(place, remotes) ?? currentBranch(place) ?? 'main';
}

/** The branch that `install` recorded, unless it has been renamed: each change would then bring its own policy. */
export function followRename(
  place: GitPlace,
  recorded: string,
  remotes: string[],
  refs: Map<string, string>,
): string {
  const isOnRemote = (branch: string): boolean =>
    remotes.some((remote) => refs.has(`refs/remotes/${remote}/${branch}`));
  const isLocal = refs.has(`refs/heads/${recorded}`);
  const hasRemoteRefs = (): boolean => [...refs.keys()].some((ref) => ref.startsWith('refs/remotes/'));
  if (isOnRemote(recorded) || (isLocal && !hasRemoteRefs())) return recorded;
  const found = findDefaultBranch(place, remotes);
  return found && (!isLocal || isOnRemote(found)) ? found : recorded;
}

function findDefaultBranch(place: GitPlace, remotes: string[]): string | null {
  const listing = git(place, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/remotes', 'refs/heads']);
  const targets = new Map(splitLines(listing).map((line) => line.split(' ') as [string, string]));
  const prefixes = remotes.map((remote) => `refs/remotes/${remote}/`);
  for (const prefix of prefixes) {
    const target = targets.get(`${prefix}HEAD`);
    if (target?.startsWith(prefix)) return target.slice(prefix.length);
  }
  for (const prefix of [...prefixes, 'refs/heads/']) {
    const name = USUAL_NAMES.find((candidate) => targets.has(prefix + candidate));
    if (name) return name;
  }
  return null;
}
