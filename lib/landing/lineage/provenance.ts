import { readEvidence } from '../../evidence/read-records.ts';
import { memoize, unique } from '../../model/collections.ts';
import type { OriginRecord } from '../../model/records.ts';
import type { Repository } from '../../system/repository.ts';
import { publishedBuilders } from '../published-builders.ts';
import { History, type CommitFacts } from './history.ts';
import { isCleanCopy, Reflog, type Making, type Move } from './reflog.ts';

/** What hooks saw of a commit's making. It is exact where the reflog is vague, and serves where there is no reflog. */
export interface Sighting {
  making?: Making;
  sources: string[];
  /** The subject that git proposed, which after `cherry-pick --no-commit` is the last pick's. */
  subject?: string;
}

export interface Descent {
  making: Making;
  /** The commits whose work it carries; null for a copy whose original is not to be found. */
  sources: string[] | null;
}

/** How many reflog entries may lie between a reset and a commit of the work that it left behind. */
const MAX_STEPS_SINCE_RESET = 50;

/** The commits that git's default message for a squash lists. */
export const squashedCommits = (message: string): string[] =>
  message.match(/(?<=^commit )[0-9a-f]{40,64}$/gm) ?? [];

/** Works out which commits this clone made, and from which others. */
export class Provenance {
  readonly history: History;
  readonly reflog: Reflog;
  readonly recordOf: (commit: string) => OriginRecord | undefined;
  readonly publishedBuilders: (commit: string) => string[];
  private readonly runnable = new Map<string, boolean>();

  constructor(
    repository: Repository,
    readonly sightings = new Map<string, Sighting>(),
  ) {
    this.history = new History(repository);
    this.reflog = new Reflog(repository);
    this.publishedBuilders = publishedBuilders(repository);
    this.recordOf = memoize((commit: string) => readEvidence(repository, commit).origin);
  }

  /** First made in this clone, of nothing but such commits, or named in `run`. */
  isRunnable(commit: string): boolean {
    const record = this.recordOf(commit);
    if (record && (record.runnable || !this.sightings.has(commit))) return record.runnable;
    if (!this.runnable.has(commit)) {
      // A commit that turns up among its own sources proves nothing.
      this.runnable.set(commit, false);
      const sources = this.descentOf(commit)?.sources;
      this.runnable.set(commit, sources?.every((source) => this.isRunnable(source)) ?? false);
    }
    return this.runnable.get(commit) === true;
  }

  /** null if the commit came from elsewhere. */
  readonly descentOf = memoize((commit: string): Descent | null => {
    const birth = this.reflog.birthOf(commit);
    const { making: seen, sources: noted = [] } = this.sightings.get(commit) ?? {};
    const making = birth?.making ?? seen;
    const [facts] = making ? this.history.factsOf([commit]) : [];
    if (!making || !facts) return null;
    const sources = this.sourcesOf(facts, making, birth, noted);
    // A rebase's pairs can end in a commit that it only moved to.
    if (!birth && making === 'rework' && this.alike(facts, noted).length === 0) return null;
    return { making, sources: sources && unique(sources).filter((source) => source !== commit) };
  });

  private sourcesOf(
    facts: CommitFacts,
    making: Making,
    birth: Move | undefined,
    noted: string[],
  ): string[] | null {
    const before = birth?.previous ? [birth.previous.commit] : null;
    switch (making) {
      case 'merge':
        return [];
      case 'commit': {
        const squashed = this.history.untrusted([...noted, ...squashedCommits(facts.message)]);
        return [...squashed, ...this.pickedInto(facts), ...this.leftByResets(facts, birth)];
      }
      case 'amend':
        return orNull([...noted, ...(before ?? [])])?.concat(this.leftByResets(facts, birth)) ?? null;
      case 'pick':
      case 'resolved-pick':
        return orNull(noted) ?? orNull(this.originalsOf(facts, birth));
      case 'am':
        return orNull(this.withSameChanges(facts, this.originalsOf(facts, birth)));
      case 'replay':
        return (
          orNull(this.alike(facts, noted)) ??
          orNull(noted) ??
          orNull(this.alike(facts, this.rebasedWith(birth))) ??
          orNull(this.originalsOf(facts, birth)) ??
          orNull(this.sharingChanges(facts, this.rebasedWith(birth)))
        );
      case 'rework':
        return orNull(noted) ?? orNull(this.rebasedWith(birth));
    }
  }

  private alike({ authorship }: CommitFacts, candidates: string[]): string[] {
    return idsOf(this.history.factsOf(candidates).filter((other) => other.authorship === authorship));
  }

  /** Every commit that went into the rebase which this entry is a step of. */
  private rebasedWith(birth: Move | undefined): string[] {
    const rebase = birth && this.reflog.rebaseAround(birth);
    return rebase ? idsOf(this.history.between(`${rebase.onto}..${rebase.from}`)) : [];
  }

  private originalsOf(facts: CommitFacts, birth: Move | undefined): string[] {
    return idsOf(this.history.twinsOf(facts)).filter((twin) => this.mayBeOriginal(twin, birth));
  }

  /** An original is no younger than its copy, and no mere copy itself unless its origin is on record. */
  private mayBeOriginal(commit: string, copy: Move | undefined): boolean {
    const birth = this.reflog.birthOf(commit);
    if (!birth) return true;
    return (
      birth.time <= (copy?.time ?? Infinity) && (!isCleanCopy(birth.making) || Boolean(this.recordOf(commit)))
    );
  }

  private pickedInto(facts: CommitFacts): string[] {
    const subject = this.sightings.get(facts.id)?.subject;
    const lastPicks = subject ? idsOf(this.history.withSubject(subject, facts.id)) : [];
    const picks = lastPicks.filter((id) => this.mayBeOriginal(id, this.reflog.birthOf(facts.id)));
    return this.sharingChanges(
      facts,
      idsOf(picks.flatMap((id) => this.history.between(`${facts.id}..${id}`))),
    );
  }

  /** The reflog does not tell a soft reset from a hard one, so what the commit writes has to. */
  private leftByResets(facts: CommitFacts, birth: Move | undefined): string[] {
    const dropped: CommitFacts[] = [];
    let step = birth?.previous;
    for (let count = 0; step?.previous && count < MAX_STEPS_SINCE_RESET; count++, step = step.previous) {
      if (step.commit === step.previous.commit || step.making) continue;
      if (!step.text.startsWith('reset: ')) break;
      dropped.push(...this.history.between(`${step.commit}..${step.previous.commit}`));
    }
    return this.sharingChanges(facts, idsOf(dropped));
  }

  private sharingChanges({ id }: CommitFacts, candidates: string[]): string[] {
    return this.compared(id, candidates, (own, other) => [...other].some((change) => own.has(change)));
  }

  /** A patch can claim any author and date, so its lines have to match as well. */
  private withSameChanges({ id }: CommitFacts, candidates: string[]): string[] {
    const lines = (changes: Set<string>): string[] => [...changes].filter((change) => change.includes('\n'));
    return this.compared(id, candidates, (own, other) =>
      (lines(own).length > 0 ? lines(own) : [...own]).every((change) => other.has(change)),
    );
  }

  private compared(
    id: string,
    candidates: string[],
    fits: (own: Set<string>, other: Set<string>) => boolean,
  ): string[] {
    if (candidates.length === 0) return [];
    const [own = new Set<string>(), ...others] = this.history.changesOf([id, ...candidates]);
    return candidates.filter((_candidate, index) => fits(own, others[index] ?? new Set()));
  }
}

const idsOf = (commits: CommitFacts[]): string[] => commits.map(({ id }) => id);

const orNull = (ids: string[]): string[] | null => (ids.length > 0 ? ids : null);
