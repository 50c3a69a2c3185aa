import { fetchedNotes } from '../evidence/notes-remote.ts';
import { memoize, unique } from '../model/collections.ts';
import type { OriginRecord } from '../model/records.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { readPublished } from './judge-published.ts';
import { PolicyFiles } from './policy-files.ts';
import { signersFor } from './signers.ts';
import { notesTips } from './teammates.ts';
import { trustOfClone } from './trust.ts';

/** Returns a function that says who built a teammate's commit, by the notes that have been fetched. */
export function publishedBuilders(repository: Repository): (commit: string) => string[] {
  const seen = new Set<string>();
  const origins: OriginRecord[] = [];
  let fetched: Map<string, string> | undefined;

  /** A commit's builders are in the note of whichever descendant was pushed. */
  function readBranchesOf(commit: string, notes: Map<string, string>): void {
    const files = new PolicyFiles(repository);
    const context = { repository, files, trust: trustOfClone(repository, files, [commit]) };
    const branches = git(repository, [
      'for-each-ref',
      '--format=%(objectname)',
      '--contains',
      commit,
      'refs/remotes',
    ]);
    const input = [commit, ...splitLines(branches), ...context.trust.tips.map((tip) => `^${tip}`), ''].join(
      '\n',
    );
    const unread = splitLines(git(repository, ['rev-list', '--stdin'], { input })).filter(
      (id) => !seen.has(id),
    );
    for (const id of unread) seen.add(id);
    const { statements } = readPublished(
      repository,
      notesTips(context, commit, notes),
      unread,
      signersFor(context, { commit }),
    );
    for (const { records } of statements)
      origins.push(...records.filter((record) => record.kind === 'origin'));
  }

  return memoize((commit: string) => {
    fetched ??= fetchedNotes(repository);
    if (fetched.size > 0 && !seen.has(commit)) readBranchesOf(commit, fetched);
    return unique(
      origins
        .filter((origin) => origin.commit === commit)
        .flatMap(({ builders, assumed }) => (builders.length > 0 ? builders : assumed)),
    );
  });
}
