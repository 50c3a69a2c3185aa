import { memoize } from '../../model/collections.ts';
import { git, splitLines } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { PolicyFiles, type FoundPolicy } from '../policy-files.ts';
import { trustOfClone, type Trust } from '../trust.ts';

export interface CommitFacts {
  id: string;
  parents: string[];
  authoredAt: number;
  /** The author, the date and the subject, which a copy of the commit keeps. */
  authorship: string;
  /** The author's and committer's names. */
  identities: string;
  message: string;
}

/** Answers questions about commits, asking git once for each. */
export class History {
  private readonly commits = new Map<string, CommitFacts | undefined>();
  private readonly changes = new Map<string, Set<string>>();
  private readonly trusted = new Map<string, boolean>();
  private readonly files: PolicyFiles;
  private knownTrust?: Trust;
  private policy?: FoundPolicy | null;

  constructor(private readonly repository: Repository) {
    this.files = new PolicyFiles(repository);
  }

  /** Leaves out those that have been pruned. */
  factsOf(ids: string[]): CommitFacts[] {
    const unread = ids.filter((id) => !this.commits.has(id));
    for (const id of unread) this.commits.set(id, undefined);
    if (unread.length > 0) this.list(['--no-walk'], unread);
    return ids.flatMap((id) => this.commits.get(id) ?? []);
  }

  /** The untrusted ancestors of `tip` that `base` lacks. */
  readonly between = memoize((range: `${string}..${string}`): CommitFacts[] =>
    this.list([], [range, ...this.trustedExcluded()]),
  );

  /** Git lists their untrusted ancestors on the way, so asking about those later is free. */
  untrusted(ids: string[]): string[] {
    const unasked = ids.filter((id) => !this.trusted.has(id));
    const outside = unasked.length > 0 ? this.list([], [...unasked, ...this.trustedExcluded()]) : [];
    for (const id of unasked) this.trusted.set(id, true);
    for (const { id } of outside) this.trusted.set(id, false);
    return ids.filter((id) => !this.trusted.get(id));
  }

  *firstParents({ parents }: CommitFacts, limit: number): Iterable<CommitFacts> {
    const [parent] = limit > 0 ? this.factsOf(parents.slice(0, 1)) : [];
    if (!parent) return;
    yield parent;
    yield* this.firstParents(parent, limit - 1);
  }

  /** The other commits, anywhere in the clone, with the same authorship. */
  twinsOf({ id, authoredAt, authorship }: CommitFacts): CommitFacts[] {
    const later = this.list(['--all', '--reflog', `--max-age=${authoredAt - 1}`], []);
    return later.filter((other) => other.id !== id && other.authorship === authorship);
  }

  /** The untrusted commits with a subject, anywhere in the clone but under `commit`. */
  withSubject(subject: string, commit: string): CommitFacts[] {
    const options = ['--all', '--reflog', '--fixed-strings', `--grep=${subject}`];
    const found = this.list(options, [`^${commit}`, ...this.trustedExcluded()]);
    return found.filter(({ message }) => message.split('\n', 1)[0] === subject);
  }

  /** What each commit writes: its added lines and its files' new blobs, each with the file's name. */
  changesOf(ids: string[]): Set<string>[] {
    const unread = ids.filter((id) => !this.changes.has(id));
    const args = ['diff-tree', '--stdin', '--root', '-p', '--unified=0', '--full-index', '--no-renames'];
    const patches = unread.length > 0 ? git(this.repository, args, { input: `${unread.join('\n')}\n` }) : '';
    for (const id of unread) this.changes.set(id, new Set());
    let changes: Set<string> | undefined;
    let file = '';
    for (const line of splitLines(patches)) {
      if (this.changes.has(line)) changes = this.changes.get(line);
      else if (line.startsWith('diff --git ')) file = line;
      else if (line.startsWith('index ')) changes?.add(`${file} ${line.split('..')[1]}`);
      else if (/^\+(?!\+\+ ).*\w/s.test(line)) changes?.add(`${file}\n${line}`);
    }
    return ids.map((id) => this.changes.get(id) ?? new Set());
  }

  /** Whether a merge of two parents holds nothing but what git would have made of them. */
  isCleanMerge({ id, parents }: CommitFacts): boolean {
    const args = ['show', '--remerge-diff', '--name-only', '--format=', '--no-show-signature', id, '--'];
    return parents.length === 2 && git(this.repository, args) === '';
  }

  /** The builder that the policy assumes where there is no sign of one. */
  defaultBuilders(id: string): string[] {
    const found = (this.policy ??= this.files.first(this.trust().policyPlaces(id, null)))?.parsed;
    return found?.valid ? [found.policy.builder] : [];
  }

  private trust(): Trust {
    return (this.knownTrust ??= trustOfClone(this.repository, this.files, []));
  }

  private trustedExcluded(): string[] {
    return this.trust().tips.map((tip) => `^${tip}`);
  }

  private list(options: string[], revisions: string[]): CommitFacts[] {
    const format = '--format=%x00%H %at %P%n%ae %at %s%n%an %cn%n%B';
    const args = ['rev-list', '--no-commit-header', format, '--ignore-missing', ...options, '--stdin', '--'];
    const output = git(this.repository, args, { input: revisions.map((each) => `${each}\n`).join('') });
    return output
      .split('\0')
      .slice(1)
      .map((entry) => {
        const [header = '', authorship = '', identities = '', ...lines] = entry.split('\n');
        const [id = '', time, ...parents] = header.trim().split(' ');
        const facts = {
          id,
          parents,
          authoredAt: Number(time),
          authorship,
          identities,
          message: lines.join('\n'),
        };
        this.commits.set(id, facts);
        return facts;
      });
  }
}
