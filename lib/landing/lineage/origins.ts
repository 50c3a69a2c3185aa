import { buildersInCommit, HUMAN } from '../../model/builders.ts';
import { unique } from '../../model/collections.ts';
import type { OriginRecord } from '../../model/records.ts';
import type { CommitFacts } from './history.ts';
import type { Provenance } from './provenance.ts';
import { isCleanCopy } from './reflog.ts';

/** Who ran the command that made a commit, and on which branch. */
export interface Maker {
  declared: string[];
  agents: string[];
  ref?: string;
}

type Builders = Pick<OriginRecord, 'builders' | 'assumed' | 'cleanMerge'>;

const NONE: Builders = { builders: [], assumed: [] };

/** How far back on a branch to look for its last builders. */
const MAX_ANCESTORS = 50;

/** Works out commits' origin records, adding to what the stored ones know. */
export class Origins {
  private readonly worked = new Map<string, Builders>();

  constructor(
    private readonly provenance: Provenance,
    private readonly makers = new Map<string, Maker>(),
  ) {}

  of(commit: string): OriginRecord {
    const { builders, assumed, cleanMerge } = this.buildersOf(commit);
    const runnable = this.provenance.isRunnable(commit);
    return { version: 1, kind: 'origin', commit, builders, assumed, cleanMerge, runnable };
  }

  private buildersOf(commit: string): Builders {
    const stored = this.provenance.recordOf(commit);
    if (stored && !this.makers.has(commit)) return stored;
    if (!this.worked.has(commit)) {
      this.worked.set(commit, NONE);
      const [facts] = this.provenance.history.factsOf([commit]);
      const found = facts ? this.workOut(facts) : NONE;
      const builders = unique([...(stored?.builders ?? []), ...found.builders]);
      const assumed = unique([...(stored?.assumed ?? []), ...found.assumed]);
      this.worked.set(commit, { ...found, builders, assumed });
    }
    return this.worked.get(commit) ?? NONE;
  }

  private workOut(facts: CommitFacts): Builders {
    const { history, reflog } = this.provenance;
    const descent = this.provenance.descentOf(facts.id);
    const isCleanOctopus = reflog.birthOf(facts.id)?.text.endsWith("Merge made by the 'octopus' strategy.");
    if (isCleanOctopus || history.isCleanMerge(facts)) return { ...NONE, cleanMerge: true };

    const { declared = [], agents = [] } = this.makers.get(facts.id) ?? {};
    const sources = history
      .factsOf(descent?.sources ?? [])
      .filter(({ id }) => !this.buildersOf(id).cleanMerge);
    // Whoever moves a commit without a conflict has written none of it.
    const isCopy = sources.length > 0 && isCleanCopy(descent?.making);
    const builders = unique([
      ...declared,
      ...(isCopy || !descent ? [] : agents),
      ...sources.flatMap((each) => this.signsOf(each)),
    ]);
    const guessed = unique(
      sources
        .filter((source) => this.signsOf(source).length === 0)
        .flatMap(({ id }) => {
          const { assumed } = this.buildersOf(id);
          return assumed.length > 0 ? assumed : history.defaultBuilders(facts.id);
        }),
    );
    // A sign outranks what is assumed, so the assumed builders of a source would otherwise be lost.
    if (builders.length > 0 || buildersInCommit(facts.message, facts.identities).length > 0)
      return { builders: unique([...builders, ...guessed]), assumed: [] };
    return { builders, assumed: sources.length > 0 ? guessed : descent ? this.lastOnBranch(facts) : [] };
  }

  private signsOf({ id, message, identities }: CommitFacts): string[] {
    const published = this.provenance.descentOf(id) ? [] : this.provenance.publishedBuilders(id);
    return [...this.buildersOf(id).builders, ...buildersInCommit(message, identities), ...published];
  }

  /** `human` is declared for one commit, and says nothing of who wrote the next. */
  private lastOnBranch(commit: CommitFacts): string[] {
    const { history, reflog } = this.provenance;
    const ref = this.makers.get(commit.id)?.ref;
    for (const ancestor of history.firstParents(commit, MAX_ANCESTORS)) {
      const { id, message, identities } = ancestor;
      // A trusted commit belongs to the branch only if it was made there.
      if (history.untrusted([id]).length === 0 && !(ref && reflog.birthOf(id) && reflog.hasMovedTo(ref, id)))
        break;
      const isKnown = this.makers.has(id) || this.provenance.recordOf(id);
      const { builders, assumed, cleanMerge } = isKnown ? this.buildersOf(id) : NONE;
      const signs = unique([...builders, ...buildersInCommit(message, identities)]);
      const engines = (signs.length > 0 ? signs : assumed).filter((name) => name !== HUMAN);
      if (engines.length > 0 && !cleanMerge) return engines;
    }
    return [];
  }
}
