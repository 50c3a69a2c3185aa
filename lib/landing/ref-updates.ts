import { GateError } from '../system/errors.ts';
import { readObjects } from '../system/git-objects.ts';
import { splitLines, type GitPlace } from '../system/git.ts';
import type { LandingRequest } from './load.ts';

export interface RefUpdate {
  ref: string;
  /** null for a new ref. */
  old: string | null;
  /** null for a deletion. */
  id: string | null;
}

/** Reads what git sends a hook. `format` has a named group for each field. */
export function parseUpdates(input: string, format: RegExp): RefUpdate[] {
  const orNull = (id: string): string | null => (/[^0]/.test(id) ? id : null);
  return splitLines(input).map((line) => {
    const { ref, old, id } = format.exec(line)?.groups ?? {};
    if (ref && old && id) return { ref, old: orNull(old), id: orNull(id) };
    throw new GateError('no_answer', `git sent a line that the hook cannot read: ${line}`, 'git --version');
  });
}

/** The commit at the tip of each pushed branch and tag. Deletions and other refs need no evidence. */
export function pushedTips(place: GitPlace, updates: RefUpdate[]): (LandingRequest & { into: string })[] {
  const gated = updates.flatMap(({ ref, id }) => {
    const [, kind, into] = /^refs\/(heads|tags)\/(.+)$/.exec(ref) ?? [];
    return into && id ? [{ id, into, isTag: kind === 'tags' }] : [];
  });
  const peeled = readObjects(
    place,
    gated.filter(({ isTag }) => isTag).map(({ id }) => `${id}^{commit}`),
  );
  return gated.flatMap(({ id, into, isTag }) => {
    // A tag may point at a blob or a tree, which lands no commit.
    const commit = isTag ? peeled.get(`${id}^{commit}`)?.id : id;
    return commit ? [{ commit, into }] : [];
  });
}
