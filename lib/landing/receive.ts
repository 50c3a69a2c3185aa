import { checkNotesUpdate } from '../evidence/notes-update.ts';
import { NOTES_REF } from '../evidence/notes.ts';
import { digestOfParsed, POLICY_FILE } from '../model/policy.ts';
import { GateError } from '../system/errors.ts';
import { isAncestor } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';
import type { Judgement } from './judge.ts';
import { PolicyFiles, type FoundPolicy } from './policy-files.ts';
import { pushedTips, type RefUpdate } from './ref-updates.ts';
import {
  fixedServerBranch,
  fixServerBranch,
  likelyDefaultBranch,
  policyOfBranch,
  serverRefs,
  trustOfServer,
} from './server-trust.ts';
import { signersOf } from './signers.ts';
import { verifyLanding } from './verify.ts';

type RootPolicy = FoundPolicy & { branch: string };

interface Server {
  repository: Repository;
  files: PolicyFiles;
  refs: Map<string, string>;
}

/** Judges each branch and tag of a push by the server's refs before it. Throws what no evidence could make right. */
export async function judgeReceive(
  repository: Repository,
  updates: RefUpdate[],
): Promise<{ judgements: Judgement[]; notices: string[] }> {
  for (const update of updates) checkNotesUpdate(repository, update);
  const requests = pushedTips(repository, updates);
  if (requests.length === 0 && !updates.some(({ ref }) => ref.startsWith('refs/heads/')))
    return { judgements: [], notices: [] };

  const files = new PolicyFiles(repository);
  const before = { repository, files, refs: serverRefs(repository) };
  const standing = standingPolicy(before);
  const { root, refs } = standing ? { root: standing, refs: before.refs } : firstPolicy(before, updates);
  const ofRoot = updates.find(({ ref }) => ref === `refs/heads/${root.branch}`);
  if (standing && ofRoot) keepPolicy(before, root, ofRoot);

  const context = { repository, files, trust: trustOfServer(repository, files, refs, root) };
  const notes = updates.find(({ ref }) => ref === NOTES_REF)?.id ?? refs.get(NOTES_REF);
  const judgements: Judgement[] = [];
  for (const request of requests)
    judgements.push(await verifyLanding(context, request, notes ? [{ tip: notes }] : []));
  const isAccepted = judgements.every(({ decision }) => decision.outcome === 'allow');
  if (isAccepted && fixedServerBranch(repository) !== root.branch) fixServerBranch(repository, root.branch);
  const notice = `${root.branch} is new to this server, and is taken unchecked. Every later push needs published evidence.`;
  return { judgements, notices: isAccepted && !before.refs.has(`refs/heads/${root.branch}`) ? [notice] : [] };
}

function standingPolicy({ repository, files, refs }: Server): RootPolicy | null {
  const fixed = fixedServerBranch(repository);
  const branch = fixed && refs.has(`refs/heads/${fixed}`) ? fixed : likelyDefaultBranch(repository, refs);
  const found = branch && policyOfBranch(repository, files, branch, refs.get(`refs/heads/${branch}`));
  return found ? { ...found, branch } : null;
}

/** With no policy, the only push that is taken is one that brings it, judged by that policy. A new server's history has no base to be judged against. */
function firstPolicy(
  { repository, files, refs }: Server,
  updates: RefUpdate[],
): { root: RootPolicy; refs: Server['refs'] } {
  const pushed = new Map(updates.flatMap(({ ref, id }) => (id ? [[ref, id] as const] : [])));
  const branch = likelyDefaultBranch(repository, refs) ?? likelyDefaultBranch(repository, pushed) ?? 'main';
  const commit = pushed.get(`refs/heads/${branch}`);
  const found = commit && files.first([{ name: branch, commit }]);
  if (!found || !found.parsed.valid) {
    const message = `This server has no ${POLICY_FILE} on ${branch} to judge a push by.`;
    throw new GateError('usage', message, `push a commit with a valid ${POLICY_FILE} to ${branch} first`);
  }
  return { root: { ...found, branch }, refs: new Map([[`refs/heads/${branch}`, commit], ...refs]) };
}

/** An old commit is trusted and needs no evidence, so going back to one must not bring an old policy or key back. */
function keepPolicy({ repository, files }: Server, root: RootPolicy, { old, id }: RefUpdate): void {
  const { branch } = root;
  if (!id) {
    const next = 'on the server, point HEAD at another branch and run install --server again';
    throw new GateError('usage', `${branch} holds this server's policy, so it cannot be deleted.`, next);
  }
  if (!old || isAncestor(repository, old, id)) return;
  const rulesOf = (found: FoundPolicy | null): string =>
    JSON.stringify(found && [digestOfParsed(found.parsed), signersOf(repository, files, found)?.text]);
  if (rulesOf(root) === rulesOf(policyOfBranch(repository, files, branch, id))) return;
  const message = `A forced push to ${branch} may not change its policy or signers.`;
  throw new GateError(
    'usage',
    message,
    `make that change in a commit on top of ${branch}, as git revert does`,
  );
}
