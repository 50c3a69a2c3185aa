import { parseArgs } from 'node:util';
import type { LandingRequest } from '../../../landing/load.ts';
import { PolicyFiles } from '../../../landing/policy-files.ts';
import { trustOfClone } from '../../../landing/trust.ts';
import { unique } from '../../../model/collections.ts';
import { resolveCommit } from '../../../system/git-objects.ts';
import { git, gitOrNull, splitLines } from '../../../system/git.ts';
import { currentBranch, type Repository } from '../../../system/repository.ts';
import { shellQuote } from '../../../system/text.ts';
import { cannotTell, isTrue, requireUnchanged, writtenOut, type GitCall } from './git-calls.ts';

const text = { type: 'string' } as const;
/** The options of merge and pull that take a separate value, and the one that turns a pull into a rebase. */
const OPTIONS = {
  message: { ...text, short: 'm' },
  file: { ...text, short: 'F' },
  strategy: { ...text, short: 's' },
  'strategy-option': { ...text, short: 'X' },
  ...{ 'into-name': text, cleanup: text, depth: text, deepen: text, 'upload-pack': text },
  rebase: { type: 'boolean', short: 'r' },
} as const;

const parse = (args: string[]): { values: Record<string, unknown>; positionals: string[] } =>
  parseArgs({ args, options: OPTIONS, strict: false, allowNegative: true });

/** What a `git merge` or `git pull` would land on a protected branch. */
export function mergeRequests(repository: Repository, call: GitCall): LandingRequest[] {
  const { earlier, args } = call;
  if (args.length === 1 && /^--(abort|quit|continue)$/.test(args[0] ?? '')) return [];
  requireUnchanged(call, earlier.switched);
  const files = new PolicyFiles(repository);
  const head = gitOrNull(repository, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  const trust = trustOfClone(repository, files, head ? [head] : []);
  const policy = head ? files.first(trust.policyPlaces(head, null))?.parsed : undefined;
  const trustedRemotes = policy?.valid ? policy.policy.remotes : [];
  const isTrusted = (remote: string, branch: string): boolean =>
    trustedRemotes.includes(remote) && trust.isProtected(branch.replace('refs/heads/', ''));

  // A switch earlier in the line may fail, so the merge is judged for each branch that it could find itself on.
  const branches = unique([currentBranch(repository) ?? [], ...earlier.branches].flat());
  return branches.filter(trust.isProtected).flatMap((into) => {
    const { values, positionals } = parse(writtenOut(call));
    const upstream = {
      remote: call.config(`branch.${into}.remote`).at(-1),
      refs: call.config(`branch.${into}.merge`),
    };
    if (call.verb === 'merge') {
      const isUpstream = (name: string): boolean =>
        isTrusted(name.split('/', 1)[0] ?? '', name.replace(/^[^/]*\//, '')) &&
        trust.refs.has(`refs/remotes/${name}`) &&
        !trust.refs.has(`refs/heads/${name}`);
      if (positionals.length > 0 && positionals.every(isUpstream)) return [];
      return landingsOf(
        repository,
        call,
        into,
        positionals.length > 0 ? positionals : [`${into}@{upstream}`],
      );
    }
    // A rebase is judged at the push.
    const rebase =
      values.rebase ?? [...call.config('pull.rebase'), ...call.config(`branch.${into}.rebase`)].at(-1);
    if (rebase === true || (typeof rebase === 'string' && isTrue(rebase))) return [];
    const [remote = upstream.remote, ...typed] = positionals;
    const refs = typed.length > 0 ? typed : remote === upstream.remote ? upstream.refs : [];
    if (remote === '.') return landingsOf(repository, call, into, refs);
    if (!remote || (refs.length > 0 && refs.every((ref) => isTrusted(remote, ref)))) return [];
    const next = `run ${['git', 'fetch', remote, ...refs].map(shellQuote).join(' ')}, and then git merge FETCH_HEAD`;
    throw cannotTell('pull', `what it would merge into ${into} is not fetched yet, and not trusted`, next);
  });
}

/** The commits that a `git merge --squash` would fold into the next commit, as far as can be told. */
export function squashedBy(repository: Repository, call: GitCall): string[] {
  if (call.verb !== 'merge' || !call.args.includes('--squash')) return [];
  const { positionals } = parse(call.args.filter((arg) => arg !== null));
  const into = call.earlier.branches.at(-1) ?? 'HEAD';
  const args = [
    'rev-list',
    '--ignore-missing',
    '--end-of-options',
    ...positionals.map(withoutDash),
    `^${into}`,
    '--',
  ];
  return splitLines(git(repository, args, { allowExit: [128] }));
}

const withoutDash = (revision: string): string => (revision === '-' ? '@{-1}' : revision);

function landingsOf(
  repository: Repository,
  call: GitCall,
  into: string,
  revisions: string[],
): LandingRequest[] {
  const { moved, fetched, branches } = call.earlier;
  const dependsOnHead = branches.length > 0 && revisions.some((revision) => /^(-$|@|HEAD)/.test(revision));
  requireUnchanged(call, moved ?? fetched ?? (dependsOnHead ? 'a switch of branch' : undefined));
  const isMerged = (commit: string): boolean =>
    git(repository, [
      'rev-list',
      '--max-count=1',
      commit,
      '--ignore-missing',
      `^refs/heads/${into}`,
      '--',
    ]) === '';
  return revisions
    .map((revision) => resolveCommit(repository, withoutDash(revision)))
    .filter((commit) => !isMerged(commit))
    .map((commit) => ({ commit, into }));
}
