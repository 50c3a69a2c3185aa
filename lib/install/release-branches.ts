import { groupBy, unique } from '../model/collections.ts';
import { git, splitLines, type GitPlace } from '../system/git.ts';

const LONG_LIVED =
  /^(main|master|develop|next|stable|production|v?\d+(\.\d+)*\.x|v\d+(\.\d+)?|\d+\.\d+|[\d.-]+-stable|(releases?|stable|support|maintenance)[/-]v?\d[\w.]*)$/;

/** Branches whose names say that they live long. Several under one folder become a glob. */
export function releaseBranches(place: GitPlace, remotes: string[]): string[] {
  const prefixes = ['refs/heads/', ...remotes.map((remote) => `refs/remotes/${remote}/`)];
  const refs = splitLines(git(place, ['for-each-ref', '--format=%(refname)', '--', ...prefixes]));
  const names = refs.map((ref) => ref.slice(prefixes.find((prefix) => ref.startsWith(prefix))?.length));
  const longLived = unique(names.filter((name) => LONG_LIVED.test(name)));
  return [...groupBy(longLived, (name) => name.replace(/\/.*/, '/*'))].flatMap(([glob, members]) =>
    members.length > 1 ? glob : members,
  );
}
