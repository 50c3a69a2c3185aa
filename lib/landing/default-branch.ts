import { git, splitLines, type GitPlace } from '../system/git.ts';
import { currentBranch } from '../system/repository.ts';

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

/** What the remote calls its default, else a branch with a usual name, else the current one. */
export function detectDefaultBranch(place: GitPlace, remotes: string[]): string {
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
  return currentBranch(place) ?? 'main';
}
