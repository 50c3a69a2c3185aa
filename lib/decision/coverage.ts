import { groupBy, unique } from '../model/collections.ts';
import type { Link, ReviewNeed } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { ReviewPolicy } from '../model/policy.ts';
import type { ReviewRecord } from '../model/records.ts';

export interface Coverage {
  /** From the commit exactly to the trusted base; null if no links get there. */
  chain: Link[] | null;
  /** A rejection that sticks to the commit's tree. */
  rejection: ReviewRecord | null;
  /** What one more review would have to read. */
  gap: Omit<ReviewNeed, 'tried'>;
}

export function coverageOf(landing: Landing, rules: Pick<ReviewPolicy, 'mode' | 'reuse'>): Coverage {
  const { range, commit } = landing;
  const baseId = landing.base?.id ?? null;
  const positions = new Map(range.map(({ id }, position) => [id, position]));
  const trees = new Map<string | null, string | null>([
    [baseId, landing.base?.tree ?? null],
    ...range.map(({ id, tree }) => [id, tree] as const),
  ]);
  const treesOfBases = new Set([...trees.values(), ...(landing.squashedBases ?? [])]);
  const links = new Map<string, Link>();
  const isCovered = (id: string | null): boolean => id === baseId || (id !== null && links.has(id));
  const rejectionOf = ({ rejections }: RangeCommit): ReviewRecord | undefined =>
    rejections.find(({ baseTree }) => treesOfBases.has(baseTree));

  function linkOf(head: RangeCommit): Link | undefined {
    const { waiver, reviews } = head.evidence;
    const waived = waiver && waiverBase(waiver.base, positions, baseId);
    if (
      waiver &&
      waived !== undefined &&
      isCovered(waived) &&
      commitsBetween(range, positions, head.id, waived)
    ) {
      return { head: head.id, base: waived, kind: 'waiver', builders: [], reviews: [], waiver };
    }
    if (rejectionOf(head)) return undefined;

    const accepts = reviews.filter(
      (review) => isAccept(review) && review.tree === head.tree && (rules.reuse || !review.reusedFrom),
    );
    for (const [base, candidates] of groupBy(accepts, (review) => review.base)) {
      const commits = isCovered(base) && commitsBetween(range, positions, head.id, base);
      if (!commits) continue;
      const builders = unique([...commits, ...candidates].flatMap((each) => each.builders));
      const support = independentSupport(candidates, builders, rules.mode === 'same-engine');
      if (support) return { head: head.id, base, builders, ...support };
    }

    const twin =
      head.parents.length > 1 && head.parents.find((id) => isCovered(id) && trees.get(id) === head.tree);
    return twin
      ? { head: head.id, base: twin, kind: 'same-tree-merge', builders: [], reviews: [] }
      : undefined;
  }

  for (const each of range.toReversed()) {
    const link = linkOf(each);
    if (link) links.set(each.id, link);
  }
  const chain: Link[] = [];
  for (let link = links.get(commit); link; link = links.get(link.base ?? '')) chain.push(link);

  const nearest = range.slice(1).find(({ id }) => links.has(id));
  const base = nearest ? { id: nearest.id, tree: nearest.tree } : landing.base;
  const unreviewed = commitsBetween(range, positions, commit, base?.id ?? null) ?? range;
  return {
    chain: chain.length > 0 ? chain : null,
    rejection: (range[0] && rejectionOf(range[0])) ?? null,
    gap: {
      base,
      commits: unreviewed.map(({ id }) => id),
      builders: unique(unreviewed.flatMap(({ builders }) => builders)),
    },
  };
}

/** A person waived all that was untrusted then. That reaches today's base unless trust has since been lost. */
export function waiverBase(
  recorded: string | null,
  untrusted: Pick<Set<string>, 'has'>,
  trustedBase: string | null,
): string | null {
  return recorded !== null && untrusted.has(recorded) ? recorded : trustedBase;
}

const isAccept = ({ verdict, findings }: ReviewRecord): boolean =>
  verdict === 'ACCEPT' && findings.every(({ severity }) => severity === 'minor');

function independentSupport(
  accepts: ReviewRecord[],
  builders: string[],
  anyEngineWillDo: boolean,
): Pick<Link, 'kind' | 'reviews'> | undefined {
  const single =
    accepts.find(({ reviewer }) => !builders.includes(reviewer)) ??
    (anyEngineWillDo ? accepts[0] : undefined);
  if (single) return { kind: single.reusedFrom ? 'reused' : 'review', reviews: [single] };
  const hadNoOutsider = accepts.filter(({ usable }) => usable.every((engine) => builders.includes(engine)));
  const byEngine = new Map(hadNoOutsider.map((review) => [review.reviewer, review]));
  return byEngine.size >= 2 ? { kind: 'two-engines', reviews: [...byEngine.values()] } : undefined;
}

/**
 * The commits in `base..head`, or null if `base` is not an ancestor of `head`.
 * Both ends paint their ancestors in range order, so the walk stops as soon as the two meet.
 */
function commitsBetween(
  range: RangeCommit[],
  positions: Map<string, number>,
  head: string,
  base: string | null,
): RangeCommit[] | null {
  const between: RangeCommit[] = [];
  const wanted = new Set([head]);
  const underBase = new Set([base]);
  let hasReachedBase = base === null;
  for (let position = positions.get(head) ?? range.length; wanted.size > 0; position += 1) {
    const commit = range[position];
    if (!commit) break;
    const isWanted = wanted.delete(commit.id);
    if (underBase.has(commit.id)) {
      commit.parents.forEach((parent) => underBase.add(parent));
    } else if (isWanted) {
      between.push(commit);
      hasReachedBase ||= commit.parents.some((parent) => parent === base);
      commit.parents.filter((parent) => positions.has(parent)).forEach((parent) => wanted.add(parent));
    }
  }
  return hasReachedBase ? between : null;
}
