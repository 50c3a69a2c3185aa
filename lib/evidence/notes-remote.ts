import type { Policy } from '../model/policy.ts';
import { fileKey } from '../system/digest.ts';
import { git, gitOrNull, gitResult, splitLines, type GitPlace } from '../system/git.ts';
import { NOTES_REF } from './notes.ts';

/** Apart from `refs/notes/`, where the user's own refspecs and `notes.*` settings would reach them. */
const FETCHED = 'refs/tegate/remotes/';

/** Somewhere that notes are fetched from or pushed to. */
export interface NotesRemote {
  /** For people, so without credentials. */
  label: string;
  /** A remote's name, or a URL. */
  address: string;
  /** Names the local copy of its notes. */
  key: string;
}

export const remoteNames = (place: GitPlace): string[] => splitLines(git(place, ['remote']));

export function notesRemote(place: GitPlace, address: string): NotesRemote {
  return remoteNames(place).includes(address)
    ? { label: address, address, key: address }
    : { label: withoutCredentials(address), address, key: `url-${fileKey(address)}` };
}

/** Where a push to the remote goes. Notes must be added to those that are there, not to those of its fetch URL. */
export function pushTargets(place: GitPlace, address: string): NotesRemote[] {
  const remote = notesRemote(place, address);
  if (remote.key !== address) return [remote];
  const urls = (...flags: string[]): string => git(place, ['remote', 'get-url', ...flags, '--', address]);
  const pushUrls = urls('--push', '--all');
  return pushUrls === urls() ? [remote] : splitLines(pushUrls).map((url) => notesRemote(place, url));
}

/** The key of the notes that were fetched by hand, or that a server holds. No remote has this name. */
export const OWN_NOTES = '';

/** The local copies of every remote's notes, by key, and the repository's own. */
export function fetchedNotes(place: GitPlace): Map<string, string> {
  const listing = git(place, [
    'for-each-ref',
    '--format=%(refname) %(objecttype) %(objectname)',
    FETCHED,
    NOTES_REF,
  ]);
  const entries = listing.matchAll(
    new RegExp(`^(?:${FETCHED}(\\S+)/tegate|${NOTES_REF}) commit (\\w+)$`, 'gm'),
  );
  return new Map([...entries].map(([, key = OWN_NOTES, tip = '']) => [key, tip]));
}

/** Brings the local copy up to date and returns git's complaint, if any. FETCH_HEAD and tags stay as they are. */
export function fetchNotes(
  place: GitPlace,
  { address, key }: NotesRemote,
  { shallow = false } = {},
): string | null {
  const only = [
    '--no-tags',
    '--no-prune-tags',
    '--no-recurse-submodules',
    '--no-write-fetch-head',
    '--refmap=',
  ];
  const options = ['--quiet', '--prune', '--no-auto-maintenance', '--no-write-commit-graph', ...only];
  const fetch = (...depth: string[]): string | null =>
    complaintOf(place, ['fetch', ...options, ...depth, '--', address, refspec(key)]);
  // Git fails a shallow fetch that matches nothing.
  return shallow ? fetch('--depth=1') && fetch() : fetch();
}

/** Returns git's complaint, if any. No pre-push hook runs, since no code is pushed. */
export function pushNotes(place: GitPlace, { address, key }: NotesRemote, tip: string): string | null {
  const only = ['--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
  const push = ['push', '--quiet', ...only, '--', address, `${tip}:${NOTES_REF}`];
  const complaint = complaintOf(place, ['-c', `remote.${key}.mirror=false`, ...push]);
  // Another process may hold the ref; the next fetch sets it then.
  if (!complaint) complaintOf(place, ['update-ref', `${FETCHED}${key}/tegate`, tip]);
  return complaint;
}

/** Makes every plain `git fetch` and `git pull` bring the remotes' notes along. */
export function followPublished(place: GitPlace): void {
  for (const name of remoteNames(place)) {
    const refspecs = splitLines(gitOrNull(place, ['config', '--get-all', `remote.${name}.fetch`]) ?? '');
    // A remote without refspecs is fetched by its HEAD, which a first one would change.
    if (refspecs.length === 0 || refspecs.includes(refspec(name))) continue;
    // A renamed remote still has the refspec of its old name.
    git(place, ['config', '--local', '--replace-all', `remote.${name}.fetch`, refspec(name), `:${FETCHED}`]);
  }
}

/** For `install`: where a policy uses published records, fetches them now and with every fetch. Offline is no fault. */
export function subscribeToPublished(place: GitPlace, { publish, signers, remotes }: Policy): void {
  if (!publish && !signers) return;
  followPublished(place);
  for (const name of remoteNames(place).filter((each) => remotes.includes(each)))
    fetchNotes(place, notesRemote(place, name));
}

/** Undoes `followPublished`, and drops the local copies, which a fetch can bring back. */
export function unfollowPublished(place: GitPlace): void {
  for (const name of remoteNames(place)) {
    const args = ['config', '--local', '--unset-all', `remote.${name}.fetch`, `:${FETCHED}`];
    git(place, args, { allowExit: [5] });
  }
  const deletions = git(place, ['for-each-ref', '--format=delete %(refname)', FETCHED]);
  if (deletions) git(place, ['update-ref', '--stdin'], { input: `${deletions}\n` });
}

/** A pattern, because git fails a fetch of an exact name that the remote lacks. */
const refspec = (key: string): string => `+${NOTES_REF}*:${FETCHED}${key}/tegate*`;

const withoutCredentials = (text: string): string => text.replace(/(?<=:\/\/)[^/@\s]*@/g, '');

function complaintOf(place: GitPlace, args: string[]): string | null {
  const { exitCode, stderr } = gitResult(place, args, { allowExit: [1, 128, 141] });
  const lines = splitLines(withoutCredentials(stderr)).filter((line) => !/^(hint:|To )/.test(line));
  return exitCode === 0 ? null : lines.slice(0, 4).join('\n') || `git exited with code ${exitCode}`;
}
