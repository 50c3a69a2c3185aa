import { readApprovals, readEvidence, readRejections } from '../evidence/read-records.ts';
import { buildersInCommit } from '../model/builders.ts';
import { memoize, unique } from '../model/collections.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { ApprovalRecord, CommitEvidence } from '../model/records.ts';
import { isAncestor } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';
import type { PolicyFiles } from './policy-files.ts';
import { policyInForce } from './policy-in-force.ts';
import { loadRanges, type GraphCommit, type Range } from './ranges.ts';
import type { Trust } from './trust.ts';

export interface LandingRequest {
  commit: string;
  /** The branch or tag that it would land on. */
  into?: string | null;
}

/** Where a landing's records come from. */
export interface EvidenceSource {
  evidence: (commit: string) => CommitEvidence;
  rejections: (tree: string) => ReturnType<typeof readRejections>;
  approvals: ApprovalRecord[];
}

export interface LandingContext {
  repository: Repository;
  files: PolicyFiles;
  trust: Trust;
  /** Gets the ranges first, so that it can read all their records at once. */
  openEvidence: (ranges: Range[]) => EvidenceSource | Promise<EvidenceSource>;
  /** Loads the changed paths even where no rule needs them. */
  withPaths?: boolean;
  inProgress?: (commit: string) => Landing['inProgress'];
}

export const localEvidence = (repository: Repository): EvidenceSource => ({
  evidence: memoize((commit: string) => readEvidence(repository, commit)),
  rejections: memoize((tree: string) => readRejections(repository, tree)),
  approvals: readApprovals(repository),
});

/** Gathers the facts of each landing. The cost follows the ranges, not the size of the history or the store. */
export async function loadLandings(context: LandingContext, requests: LandingRequest[]): Promise<Landing[]> {
  const { repository, files, trust } = context;
  const isExempt = ({ into }: LandingRequest): boolean => Boolean(into && trust.isExempt(into));
  const gated = unique(requests.filter((request) => !isExempt(request)).map(({ commit }) => commit));
  const ranges = gated.length > 0 ? loadRanges(repository, gated, trust) : new Map<string, Range>();
  const source = await context.openEvidence([...ranges.values()]);
  files.preload(requests.map(({ commit }) => commit));

  const landings = requests.map((request): Landing => {
    const { commit, into = null } = request;
    const { commits = [], base = null } = (isExempt(request) ? undefined : ranges.get(commit)) ?? {};
    const { approvals } = source;
    const places = trust.policyPlaces(commit, into);
    const policy = policyInForce(files, { commit, base: base?.id ?? null, places, approvals });
    const range = commits.map((each) => withEvidence(each, source, policy.policy?.builder));
    return {
      commit,
      into,
      free: isExempt(request) ? 'exempt' : commits.length === 0 ? 'trusted' : null,
      base,
      range,
      squashedBases: squashedBases(repository, range, base),
      policy,
      change: { paths: [], dependents: [] },
      approvals,
      baseTests: base ? source.evidence(base.id).tests : undefined,
      foreign: [],
      inProgress: context.inProgress?.(commit) ?? { tests: false, review: false },
    };
  });

  const needPaths = landings.filter(
    ({ free, policy }) => !free && (context.withPaths || policy.policy?.rules.length),
  );
  if (needPaths.length > 0) {
    const changes = await (await import('./changes.ts')).loadChanges(repository, needPaths);
    needPaths.forEach((landing, index) => (landing.change = changes[index] ?? landing.change));
  }
  return landings;
}

/** A squash lands the very change that was rejected, although the rejection's base is gone from its history. */
function squashedBases(repository: Repository, range: RangeCommit[], trusted: Landing['base']): string[] {
  const trees = new Set([trusted?.tree, ...range.map(({ tree }) => tree)]);
  const isAboveTrusted = (id: string): boolean => !trusted || isAncestor(repository, trusted.id, id);
  return range
    .flatMap(({ rejections }) => rejections)
    .flatMap(({ base, baseTree }) =>
      base && baseTree && !trees.has(baseTree) && isAboveTrusted(base) ? baseTree : [],
    );
}

function withEvidence(commit: GraphCommit, source: EvidenceSource, defaultBuilder?: string): RangeCommit {
  const { id, tree, parents, message, identities } = commit;
  const evidence = source.evidence(id);
  const { rejections, unreadable } = source.rejections(tree);
  const { origin } = evidence;
  const signs = unique([...(origin?.builders ?? []), ...buildersInCommit(message, identities)]);
  const assumed = origin?.assumed.length ? origin.assumed : defaultBuilder ? [defaultBuilder] : [];
  return {
    id,
    tree,
    parents,
    message,
    builders: origin?.cleanMerge ? [] : signs.length > 0 ? signs : assumed,
    evidence: { ...evidence, unreadable: [...evidence.unreadable, ...unreadable] },
    rejections: [...evidence.reviews.filter(({ verdict }) => verdict !== 'ACCEPT'), ...rejections],
  };
}
