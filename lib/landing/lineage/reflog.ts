import { git, splitLines, type GitPlace } from '../../system/git.ts';

/** The ways in which git makes a commit. A `replay` is a rebase's clean pick, and a `rework` any other step of one. */
export type Making = 'commit' | 'amend' | 'merge' | 'pick' | 'resolved-pick' | 'am' | 'replay' | 'rework';

export const isCleanCopy = (making?: Making | null): boolean =>
  making === 'pick' || making === 'replay' || making === 'am';

/** One reflog entry. */
export interface Move {
  commit: string;
  ref: string;
  /** In seconds. */
  time: number;
  text: string;
  /** null if the ref only moved to a commit that was there already. */
  making: Making | null;
  /** The entry before it in the same reflog. */
  previous?: Move;
}

const MAX_ENTRIES = 20_000;

/** Matched against what an entry says before its first ": ". A pull puts its arguments there. */
const MAKINGS: [RegExp, Making][] = [
  [/^(commit|commit \(initial\)|revert)$/, 'commit'],
  [/^commit \(amend\)$/, 'amend'],
  [/^commit \(merge\)$/, 'merge'],
  [/^cherry-pick$/, 'pick'],
  [/^commit \(cherry-pick\)$/, 'resolved-pick'],
  [/^am$/, 'am'],
  [/^(rebase|pull)\b.*\((pick|edit|reword)\)$/, 'replay'],
  [/^(rebase|pull|commit)\b.*\((squash|fixup|continue|merge|rebase)\)$/, 'rework'],
];

/** What this clone's branches and worktrees have been through. */
export class Reflog {
  private readonly moves: Move[];
  private readonly births = new Map<string, Move>();
  private readonly onBranches = new Set<string>();

  constructor(place: GitPlace) {
    this.moves = readMoves(place);
    for (const move of this.moves.filter(({ making }) => making)) {
      // Only a HEAD's reflog shows the steps around a commit.
      if (!isBranch(move) || !this.births.has(move.commit)) this.births.set(move.commit, move);
    }
    for (const { ref, commit, text } of this.moves.filter(isBranch)) {
      if (!text.startsWith('branch: ')) this.onBranches.add(`${ref} ${commit}`);
    }
  }

  /** The entry that made the commit, if this clone made it. */
  birthOf(commit: string): Move | undefined {
    return this.births.get(commit);
  }

  /** The entries of every worktree's HEAD that made a commit since a time, oldest first. A rebase counts once, at its end. */
  madeSince(time: number): Move[] {
    const isResult = (move: Move): boolean =>
      move.making ? move.making !== 'replay' && move.making !== 'rework' : isStep(move, 'finish');
    return this.moves
      .filter(
        (move) => move.time >= time && !isBranch(move) && isResult(move) && this.births.has(move.commit),
      )
      .reverse();
  }

  /** Whether the branch moved to the commit, and did not merely start from it. */
  hasMovedTo(ref: string, commit: string): boolean {
    return this.onBranches.has(`${ref} ${commit}`);
  }

  /** The rebase that an entry is a step of: where it started from, what it went onto, and the commits it made. */
  rebaseAround(move: Move): { from: string; onto: string; made: string[] } | null {
    const steps = [move];
    for (const step of steps)
      if (!isStep(step, 'start|finish|abort') && step.previous) steps.push(step.previous);
    const start = steps.at(-1);
    if (!start || !isStep(start, 'start')) return null;
    const log = this.moves.filter(({ ref }) => ref === move.ref).reverse();
    const end = log.slice(log.indexOf(move)).find((step) => isStep(step, 'finish|abort'));
    // `git rebase main topic` starts with HEAD elsewhere, so the branch's own reflog knows better.
    const onBranch = this.moves.find(
      (other) => isBranch(other) && other.commit === end?.commit && isStep(other, 'finish'),
    );
    const from = (onBranch ?? start).previous?.commit;
    const made = steps.filter(({ making }) => making).map(({ commit }) => commit);
    return from ? { from, onto: start.commit, made } : null;
  }
}

/** Newest first. */
function readMoves(place: GitPlace): Move[] {
  const refs = ['--exclude=refs/remotes/*', '--exclude=refs/tags/*', '--all'];
  const options = ['--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gD %gs'];
  const args = ['log', ...options, `--max-count=${MAX_ENTRIES}`, '--ignore-missing', ...refs, '--'];
  // What a damaged reflog does not show counts as not made here.
  const lines = splitLines(git(place, args, { allowExit: [128] }));
  const oldest = new Map<string, Move>();
  return lines.map((line) => {
    const [, commit = '', ref = '', time, text = ''] = /^(\w+) (\S+)@\{(\d+)\} (.*)/s.exec(line) ?? [];
    const move = { commit, ref, time: Number(time), text, making: makingOf(text) };
    const newer = oldest.get(ref);
    if (newer) newer.previous = move;
    oldest.set(ref, move);
    return move;
  });
}

const isBranch = ({ ref }: Move): boolean => ref.startsWith('refs/');

const actionOf = (text: string): string => text.split(': ', 1)[0] ?? '';

const isStep = ({ text }: Move, steps: string): boolean =>
  new RegExp(`^(rebase|pull)\\b.*\\((${steps})\\)$`).test(actionOf(text));

function makingOf(text: string): Making | null {
  if (/^(cherry-pick|rebase|pull)[^:]*: fast-forward$/.test(text)) return null;
  const making = MAKINGS.find(([pattern]) => pattern.test(actionOf(text)))?.[1];
  return making ?? (/^(merge|pull)\b.*: (Merge made by|In-index merge)/.test(text) ? 'merge' : null);
}
