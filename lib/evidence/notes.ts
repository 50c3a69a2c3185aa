import { groupBy, sum, unique } from '../model/collections.ts';
import { readObjects } from '../system/git-objects.ts';
import { git, splitLines, splitNul, type GitPlace } from '../system/git.ts';

export const NOTES_REF = 'refs/notes/tegate';

const MIB = 1024 * 1024;
const MAX_NOTE_BYTES = 16 * MIB;
const MAX_NOTE_LINES = 100;
const MAX_TOTAL_BYTES = 64 * MIB;

export const TOO_MUCH_TOGETHER = `larger than ${MAX_TOTAL_BYTES / MIB} MiB together with the notes above it`;

/** A commit's note in one version of the notes. */
export interface Note {
  commit: string;
  /** The notes commit that it was read from. */
  tip: string;
  /** Empty if the note is over a limit. */
  lines: string[];
  /** Which limit it is over. */
  excess: string | null;
}

export interface NoteBlob extends Pick<Note, 'commit' | 'tip'> {
  id: string;
  size: number;
}

/** Looks the notes up by path and reads none, so the cost does not follow their number or size. */
export function findNotes(place: GitPlace, tips: string[], commits: string[]): NoteBlob[] {
  // Git spreads notes over more levels of folders as their number grows.
  const paths = (id: string): string[] => [id, id.replace(/../, '$&/'), id.replace(/(..)(..)/, '$1/$2/')];
  const asked = unique(tips).flatMap((tip) =>
    commits.flatMap((commit) => paths(commit).map((path) => `${tip}:${path} ${tip} ${commit}\n`)),
  );
  if (asked.length === 0) return [];
  const format = '--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)';
  return splitLines(git(place, ['cat-file', format], { input: asked.join('') })).flatMap((line) => {
    const [type, id = '', size, tip = '', commit = ''] = line.split(' ');
    return type === 'blob' ? [{ commit, tip, id, size: Number(size) }] : [];
  });
}

/** Sizes are checked first, so a huge note costs no memory. */
export function readNotes(place: GitPlace, blobs: NoteBlob[]): Note[] {
  let total = 0;
  const notes = [...groupBy(blobs, ({ tip, commit }) => tip + commit).values()].map((parts) => {
    const size = sum(parts.map((part) => part.size));
    const isTooMuch = !excessOf(size, 0) && (total += size) > MAX_TOTAL_BYTES;
    return { parts, excess: isTooMuch ? TOO_MUCH_TOGETHER : excessOf(size, 0) };
  });
  const objects = readObjects(
    place,
    notes.flatMap(({ parts, excess }) => (excess ? [] : parts.map(({ id }) => id))),
  );
  return notes.flatMap(({ parts, excess: oversize }) => {
    const text = oversize ? '' : parts.map(({ id }) => objects.get(id)?.content.toString()).join('\n');
    const lines = text.split(/\n+/, MAX_NOTE_LINES + 3).filter(Boolean);
    const excess = oversize ?? excessOf(0, lines.length);
    return parts.slice(0, 1).map(({ commit, tip }) => ({ commit, tip, lines: excess ? [] : lines, excess }));
  });
}

/** Says which limit a note of this size is over. */
export function excessOf(bytes: number, lines: number): string | null {
  if (bytes > MAX_NOTE_BYTES) return `larger than ${MAX_NOTE_BYTES / MIB} MiB`;
  return lines > MAX_NOTE_LINES ? `longer than ${MAX_NOTE_LINES} lines` : null;
}

export const noteText = (lines: string[]): string => `${lines.join('\n')}\n`;

/** Makes a notes commit on top of `tip` in which these commits have these lines. No ref, index or hook is touched. */
export function commitNotes(place: GitPlace, tip: string | null, notes: Map<string, string[]>): string {
  const root = treeEntries(place, tip);
  for (const [commit, lines] of notes) {
    const [folder, name] = [commit.slice(0, 2), commit.slice(2)];
    const entries = treeEntries(place, /^\d+ tree (\w+)/.exec(root.get(folder) ?? '')?.[1] ?? null);
    const blob = git(place, ['hash-object', '-w', '--stdin'], { input: noteText(lines) });
    entries.set(name, `100644 blob ${blob}`);
    root.delete(commit);
    root.set(folder, `040000 tree ${writeTree(place, entries)}`);
  }
  const parent = tip ? ['-p', tip] : [];
  const args = ['commit-tree', '--no-gpg-sign', ...parent, '-m', 'Publish records', writeTree(place, root)];
  return git(place, args);
}

function treeEntries(place: GitPlace, tree: string | null): Map<string, string> {
  const listing = tree ? splitNul(git(place, ['ls-tree', '-z', '--full-tree', tree])) : [];
  return new Map(listing.map((entry) => entry.split(/\t(.*)/s, 2).reverse() as [string, string]));
}

function writeTree(place: GitPlace, entries: Map<string, string>): string {
  const input = [...entries].map(([name, object]) => `${object}\t${name}\0`).join('');
  // A partial clone lacks the other notes' contents.
  return git(place, ['mktree', '-z', '--missing'], { input });
}
