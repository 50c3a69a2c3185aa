import { parseArgs } from 'node:util';
import type { LandingRequest } from '../../../landing/load.ts';
import { messageOf } from '../../../system/errors.ts';
import { readObjects } from '../../../system/git-objects.ts';
import { git, splitLines } from '../../../system/git.ts';
import { currentBranch, type Repository } from '../../../system/repository.ts';
import { cannotTell, isTrue, requireUnchanged, writtenOut, type GitCall } from './git-calls.ts';

const flag = { type: 'boolean' } as const;
const text = { type: 'string' } as const;
const OPTIONS = {
  ...{ all: flag, branches: flag, tags: flag, mirror: flag, 'follow-tags': flag, repo: text },
  delete: { ...flag, short: 'd' },
  'dry-run': { ...flag, short: 'n' },
  force: { ...flag, short: 'f' },
  'set-upstream': { ...flag, short: 'u' },
  quiet: { ...flag, short: 'q' },
  verbose: { ...flag, short: 'v' },
  'push-option': { ...text, short: 'o' },
  ...{ 'receive-pack': text, exec: text, 'recurse-submodules': text },
} as const;
/** Options that do not change which commits are sent, and take no separate value. */
const IRRELEVANT =
  /^(-[46]|--(no-)?(verify|force-with-lease|force-if-includes|signed|atomic|thin|progress|porcelain|prune|ipv[46])(=.*)?|--no-recurse-submodules)$/;

interface Update {
  source: string;
  /** A full ref, or a name as typed. */
  destination: string;
}

/** What a `git push` would land, worked out without asking the remote. */
export function pushRequests(repository: Repository, call: GitCall): LandingRequest[] {
  const { values, positionals } = parsePush(writtenOut(call));
  if (values['dry-run'] || values.delete) return [];
  requireUnchanged(
    call,
    call.earlier.moved ?? (call.earlier.branches.length > 0 ? 'a switch of branch' : undefined),
  );

  const setting = (key: string): string | undefined => call.config(key).at(-1);
  const branch = currentBranch(repository);
  const usual =
    setting(`branch.${branch}.pushRemote`) ??
    setting('remote.pushDefault') ??
    setting(`branch.${branch}.remote`);
  const [remote = values.repo ?? usual ?? 'origin', ...typed] = positionals;
  const refs = new Map(
    splitLines(git(repository, ['for-each-ref', '--format=%(refname) %(objectname)'])).map(
      (line) => line.split(' ') as [string, string],
    ),
  );
  const configured = call.config(`remote.${remote}.push`);
  const mode = setting('push.default');
  const isMirror = values.mirror ?? isTrue(setting(`remote.${remote}.mirror`));
  const asked = [
    ...typed.flatMap((word, index) =>
      word === 'tag' ? [] : typed[index - 1] === 'tag' ? `refs/tags/${word}` : word,
    ),
    ...(values.all || values.branches || isMirror ? ['refs/heads/*'] : []),
    ...(values.tags || isMirror ? ['refs/tags/*'] : []),
  ];
  const refspecs =
    asked.length > 0 ? asked : configured.length > 0 ? configured : [mode === 'matching' ? ':' : 'HEAD'];
  const tracking = (branchOrRef: string): string =>
    `refs/remotes/${remote}/${branchOrRef.replace(/^refs\/heads\//, '')}`;

  const fullName = (name: string): string =>
    (name === 'HEAD' || name === '@') && branch
      ? `refs/heads/${branch}`
      : (['refs/', 'refs/tags/', 'refs/heads/'].map((prefix) => prefix + name).find((ref) => refs.has(ref)) ??
        name);

  function expand(refspec: string): Update[] {
    const [, typedSource = '', destination] = /^\+?(.*?)(?::([^:]*))?$/s.exec(refspec) ?? [];
    if (typedSource === '' && destination === '')
      return expand('refs/heads/*').filter(({ source }) => refs.has(tracking(source)));
    if (typedSource === '' || typedSource.startsWith('^')) return [];
    const [before = '', after] = typedSource.split('*');
    if (after === undefined) {
      const source = fullName(typedSource);
      return [{ source, destination: destination || usualDestination(source) }];
    }
    return [...refs.keys()]
      .filter((ref) => ref.startsWith(before) && ref.endsWith(after))
      .map((source) => {
        const middle = source.slice(before.length, source.length - after.length);
        return { source, destination: destination?.replace('*', () => middle) ?? source };
      });
  }

  function usualDestination(source: string): string {
    const mapped = configured
      .filter((refspec) => /:./.test(refspec))
      .flatMap(expand)
      .find((update) => update.source === source);
    const upstream =
      mode === 'upstream' || mode === 'tracking'
        ? setting(`${source.replace('refs/heads/', 'branch.')}.merge`)
        : undefined;
    return mapped?.destination ?? upstream ?? source;
  }

  const updates = refspecs
    .flatMap(expand)
    .filter(({ destination }) => /^(?!refs\/)|^refs\/(heads|tags)\//.test(destination));
  const objects = readObjects(
    repository,
    updates.map(({ source }) => `${source}^{commit}`),
  );
  const tips = updates.flatMap(({ source, destination }) => {
    // Git refuses a source that does not exist, and a tag of a blob lands no commit.
    const commit = objects.get(`${source}^{commit}`)?.id;
    if (!commit && source.startsWith(':/'))
      throw cannotTell('push', `${source} is a search`, 'name the commit by its id');
    return commit ? [{ commit, destination }] : [];
  });
  const followed =
    (values['follow-tags'] ?? isTrue(setting('push.followTags'))) ? annotatedTagsUnder(repository, tips) : [];
  // What the remote is known to have is not sent again.
  return [...tips, ...followed]
    .filter(({ commit, destination }) => refs.get(tracking(destination)) !== commit)
    .map(({ commit, destination }) => ({
      commit,
      into: destination.replace(/^(refs\/)?(heads|tags)\//, ''),
    }));
}

function parsePush(
  args: string[],
): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    const relevant = args.filter((arg) => !IRRELEVANT.test(arg));
    return parseArgs({ args: relevant, options: OPTIONS, allowPositionals: true, allowNegative: true });
  } catch (error) {
    throw cannotTell(
      'push',
      messageOf(error).split('.', 1)[0] ?? '',
      "run git push with its options' full names",
    );
  }
}

function annotatedTagsUnder(
  repository: Repository,
  tips: { commit: string }[],
): { commit: string; destination: string }[] {
  if (tips.length === 0) return [];
  const merged = tips.map(({ commit }) => `--merged=${commit}`);
  const format = '--format=%(*objecttype) %(*objectname) %(refname)';
  return splitLines(git(repository, ['for-each-ref', format, ...merged, 'refs/tags'])).flatMap((line) => {
    const [type, commit = '', destination = ''] = line.split(' ');
    return type === 'commit' ? [{ commit, destination }] : [];
  });
}
