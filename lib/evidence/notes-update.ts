import { unique } from '../model/collections.ts';
import { gateCommand, shortId } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { git, splitNul, type GitPlace } from '../system/git.ts';
import { emptyTree, isAncestor } from '../system/git-objects.ts';
import { excessOf, findNotes, NOTES_REF, readNotes, TOO_MUCH_TOGETHER } from './notes.ts';

/** Throws unless a push only adds to the published records, within their limits. Other refs pass. */
export function checkNotesUpdate(
  place: GitPlace,
  { ref, old, id }: { ref: string; old: string | null; id: string | null },
): void {
  const refusal = (what: string): GateError =>
    new GateError(
      'usage',
      `Refused a push to ${ref} that ${what}.`,
      `leave that ref to ${gateCommand('publish')}`,
    );
  if (ref.startsWith(`${NOTES_REF}/`) && id) throw refusal(`would take the place of ${NOTES_REF}`);
  if (ref !== NOTES_REF) return;
  if (!id) throw refusal("deletes everyone's records");
  if (git(place, ['cat-file', '-t', id]) !== 'commit') throw refusal('is no commit');
  if (old && !isAncestor(place, old, id)) throw refusal('rewrites its history');

  const paths = splitNul(
    git(place, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', old ?? emptyTree(id), id]),
  );
  const commits = unique(paths.map((path) => path.replaceAll('/', ''))).filter((name) =>
    /^[0-9a-f]+$/.test(name),
  );
  const blobs = findNotes(place, [id], commits);
  for (const { commit, size } of blobs) {
    const excess = excessOf(size, 0);
    if (excess) throw refusal(`makes the note of ${shortId(commit)} ${excess}`);
  }
  const earlier = readNotes(place, findNotes(place, old ? [old] : [], commits));
  const changed = new Set(earlier.map(({ commit }) => commit));
  const later = new Map(
    readNotes(
      place,
      blobs.filter(({ commit }) => changed.has(commit)),
    ).map((note) => [note.commit, note]),
  );
  for (const { commit, lines, excess } of earlier) {
    const now = later.get(commit);
    if (now?.excess) throw refusal(`makes the note of ${shortId(commit)} ${now.excess}`);
    // A note over its own limits may be replaced, but one that was merely too much to read here may not.
    if (excess === TOO_MUCH_TOGETHER || lines.some((line) => !now?.lines.includes(line)))
      throw refusal(`drops records of ${shortId(commit)}`);
  }
}
