import { join } from 'node:path';
import { recordsDir } from '../evidence/layout.ts';
import { readEvidence } from '../evidence/read-records.ts';
import { writeRecord } from '../evidence/write-records.ts';
import type { ReviewNeed } from '../model/decision.ts';
import type { RangeCommit } from '../model/landing.ts';
import type { ReviewRecord } from '../model/records.ts';
import { digest } from '../system/digest.ts';
import { listIfPresent } from '../system/files.ts';
import { gitAsync } from '../system/git.ts';
import { emptyTree } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';
import type { ReviewRequest } from './contract.ts';
import type { Panel } from './panel.ts';
import { readState, writeState } from './state.ts';
import { combineVerdicts, isRejection } from './verdict.ts';

/** Each commit costs a run of git, so in a longer range only the whole change is looked up. */
const MAX_COMMITS = 500;

/** Remembers an ACCEPT under its change, and under the whole branch's change if its engine accepted all of that. */
export async function indexAccept(request: ReviewRequest, record: ReviewRecord): Promise<void> {
  const { repository, landing } = request;
  const remember = async (base: string | null, links: ReviewRecord[]): Promise<void> =>
    writeState(repository, `${record.reviewer} ${await changeDigest(request, base, record.commit)}`, {
      kind: 'accepted',
      links: links.map(({ commit, base }) => ({ commit, base })),
    });
  await remember(record.base, [record]);
  const trustedBase = landing.base?.id ?? null;
  const chain = [record];
  for (let below = record.base; below !== trustedBase;) {
    const link =
      below !== null &&
      chain.length < landing.range.length &&
      acceptsOf(repository, below, record.reviewer)[0];
    if (!link) return;
    chain.push(link);
    below = link.base;
  }
  if (chain.length > 1) await remember(trustedBase, chain);
}

/** Copies ACCEPTs onto rewritten commits whose change is the same, oldest first. false if there is none to copy. */
export async function reuseAccepts(request: ReviewRequest, panel: Panel): Promise<boolean> {
  const { repository, landing, need } = request;
  const [head] = landing.range;
  // Whoever withdrew this commit's review wants it read again.
  if (!head || hasWithdrawnReview(repository, head.id)) return false;
  const ids = new Set(need.commits);
  const uncovered = new Map(
    landing.range.filter(({ id }) => ids.has(id)).map((commit) => [commit.id, commit]),
  );
  let { base } = need;
  for (const commit of uncovered.size > MAX_COMMITS ? [] : [...uncovered.values()].reverse()) {
    const link = linkBetween(base, commit, uncovered);
    if (!link || !(await copyAccepts(request, panel, base, commit, link))) continue;
    for (const { id } of link) uncovered.delete(id);
    base = commit;
  }
  if (base?.id === head.id) return true;
  // The chain may have been cut up anew, and still add up to a change that was accepted.
  const whole = landing.range.filter(({ id }) => ids.has(id));
  const mayBeWhole = base !== need.base || uncovered.size > MAX_COMMITS;
  return (mayBeWhole && (await copyAccepts(request, panel, need.base, head, whole))) || base !== need.base;
}

/** The uncovered commits from `head` down to `base`; null if `base` is not among its ancestors. */
function linkBetween(
  base: ReviewNeed['base'],
  head: RangeCommit,
  uncovered: Map<string, RangeCommit>,
): RangeCommit[] | null {
  const link = new Set([head]);
  let reachesBase = base === null;
  for (const { parents } of link) {
    reachesBase ||= parents.some((id) => id === base?.id);
    for (const parent of parents.flatMap((id) => uncovered.get(id) ?? [])) link.add(parent);
  }
  return reachesBase ? [...link] : null;
}

async function copyAccepts(
  request: ReviewRequest,
  panel: Panel,
  base: ReviewNeed['base'],
  head: RangeCommit,
  link: RangeCommit[],
): Promise<boolean> {
  const { repository } = request;
  const baseId = base?.id ?? null;
  // Copying what a commit already has would report progress where there is none.
  const isCopied = head.evidence.reviews.some((record) => record.reusedFrom && record.base === baseId);
  if (isCopied || head.rejections.length > 0 || hasWithdrawnReview(repository, head.id)) return false;
  const change = await changeDigest(request, baseId, head.id);
  const builders = [...new Set(link.flatMap((commit) => commit.builders))];
  const found = panel.usable.map((name) => indexedAccepts(repository, name, change));
  // Who built the original still built the copy, whatever the rewritten commits say.
  const { engines, needed } = panel.eligible([
    ...builders,
    ...found.flat().flatMap((record) => record.builders),
  ]);
  const copies = engines.flatMap((name): ReviewRecord[] => {
    const originals = found.find(([first]) => first?.reviewer === name) ?? [];
    const [newest] = originals;
    if (!newest) return [];
    return [
      {
        ...newest,
        ...combineVerdicts(originals),
        ...{
          commit: head.id,
          tree: head.tree,
          base: baseId,
          baseTree: base?.tree ?? null,
          builders,
          usable: panel.usable,
        },
        ...{
          parts: 0,
          tokens: { input: 0, output: 0 },
          costUsd: 0,
          durationMs: 0,
          at: new Date().toISOString(),
        },
        reusedFrom: newest.reusedFrom ?? newest.commit,
      },
    ];
  });
  if (copies.length < needed) return false;
  for (const copy of copies.slice(0, needed)) {
    writeRecord(repository, copy);
    await indexAccept(request, copy);
  }
  return true;
}

/** The records behind an entry of the index; none unless all of them still stand. */
function indexedAccepts(repository: Repository, reviewer: string, change: string): ReviewRecord[] {
  const links = readState(repository, 'accepted', `${reviewer} ${change}`)?.links ?? [];
  const records = links.flatMap(
    ({ commit, base }) =>
      acceptsOf(repository, commit, reviewer).find((record) => record.base === base) ?? [],
  );
  return records.length === links.length ? records : [];
}

function acceptsOf(repository: Repository, commit: string, reviewer: string): ReviewRecord[] {
  const { reviews } = readEvidence(repository, commit);
  if (reviews.some(isRejection)) return [];
  return reviews.filter(
    (record) =>
      record.reviewer === reviewer &&
      !(record.reusedFrom && hasWithdrawnReview(repository, record.reusedFrom)),
  );
}

const hasWithdrawnReview = (repository: Repository, commit: string): boolean =>
  listIfPresent(join(recordsDir(repository, commit), 'history')).some((name) => name.includes('.review.'));

/** Of each changed path with its mode and content before and after, so that no byte can differ. */
async function changeDigest(
  { repository, signal }: ReviewRequest,
  base: string | null,
  commit: string,
): Promise<string> {
  const args = [
    'diff-tree',
    '-r',
    '-z',
    '--no-renames',
    '--no-abbrev',
    '--ignore-submodules=none',
    base ?? emptyTree(commit),
    commit,
  ];
  return digest((await gitAsync(repository, args, { signal })).stdout);
}
