import { git, splitLines, type GitPlace } from '../system/git.ts';
import type { Trust } from './trust.ts';

export interface GraphCommit {
  id: string;
  tree: string;
  parents: string[];
  message: string;
  /** The author's and committer's names. */
  identities: string;
}

export interface Range {
  /** Children before parents. Empty for a trusted commit. */
  commits: GraphCommit[];
  base: { id: string; tree: string } | null;
}

interface Graph {
  inside: Map<string, GraphCommit & { position: number }>;
  /** The excluded parents of the commits inside. */
  boundary: Map<string, { id: string; tree: string; time: number }>;
}

/** Each commit's untrusted ancestors and trusted base. Git walks no further than those, once for all commits. */
export function loadRanges(
  place: GitPlace,
  commits: string[],
  trust: Pick<Trust, 'tips' | 'firstHead'>,
): Map<string, Range> {
  const ranges = new Map<string, Range>();
  const { tips, firstHead } = trust;
  if (tips.length > 0 || !firstHead) {
    const graph = walk(place, commits, tips);
    for (const commit of commits) {
      const range = rangeIn(place, graph, commit);
      if (range.base || range.commits.length === 0 || !firstHead) ranges.set(commit, range);
    }
  }
  const unrooted = commits.filter((commit) => !ranges.has(commit));
  if (!firstHead || unrooted.length === 0) return ranges;
  const graph = walk(place, unrooted, [firstHead]);
  for (const commit of unrooted) {
    // What was there at the first install is no more trusted than its parent, so it still needs evidence.
    const own = graph.inside.has(commit) ? graph : walk(place, [commit], [`${commit}^`]);
    ranges.set(commit, rangeIn(place, own, commit));
  }
  return ranges;
}

/** False too where a commit has been pruned or never fetched. */
function walk(place: GitPlace, commits: string[], excluded: string[]): Graph {
  const format = '--format=%x00%m %ct %H %T %P%n%an %cn%n%B';
  const options = ['--topo-order', '--boundary', '--no-commit-header', '--encoding=UTF-8', format];
  // A missing commit to judge has to fail, as it would otherwise look trusted; a missing excluded one may not.
  const input = excluded.map((revision) => `^${revision}\n`).join('');
  const output = git(place, ['rev-list', ...options, ...commits, '--ignore-missing', '--stdin', '--'], {
    input,
  });
  const graph: Graph = { inside: new Map(), boundary: new Map() };
  for (const entry of output.split('\0').slice(1)) {
    const [header = '', identities = ''] = entry.split('\n', 2);
    const [mark, time, id = '', tree = '', ...parents] = header.trim().split(' ');
    const message = entry.slice(header.length + identities.length + 2).trimEnd();
    if (mark === '-') graph.boundary.set(id, { id, tree, time: Number(time) });
    else graph.inside.set(id, { id, tree, parents, message, identities, position: graph.inside.size });
  }
  return graph;
}

function rangeIn(place: GitPlace, graph: Graph, commit: string): Range {
  if (!graph.inside.has(commit)) return { commits: [], base: null };
  const reached = new Set([commit]);
  for (const id of reached) graph.inside.get(id)?.parents.forEach((parent) => reached.add(parent));
  const commits = [...reached]
    .flatMap((id) => graph.inside.get(id) ?? [])
    .sort((a, b) => a.position - b.position);

  const trusted = [...reached].filter((id) => graph.boundary.has(id));
  const newest =
    trusted.length > 1 ? splitLines(git(place, ['merge-base', '--independent', ...trusted])) : trusted;
  const [base] = newest.flatMap((id) => graph.boundary.get(id) ?? []).sort((a, b) => b.time - a.time);
  return { commits, base: base ? { id: base.id, tree: base.tree } : null };
}
