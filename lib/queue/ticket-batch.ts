import { Origins, type Maker } from '../landing/lineage/origins.ts';
import { Provenance, type Sighting } from '../landing/lineage/provenance.ts';
import type { Making } from '../landing/lineage/reflog.ts';
import { agentsInEnvironment, declaredBuilders } from '../model/builders.ts';
import { unique } from '../model/collections.ts';
import type { OriginRecord } from '../model/records.ts';
import { GateError } from '../system/errors.ts';
import type { Repository } from '../system/repository.ts';
import { readSourceNote } from './source-notes.ts';
import type { Ticket } from './tickets.ts';

const MAKING_BY_EVENT: Record<string, Making | undefined> = {
  'post-commit': 'commit',
  'post-merge': 'merge',
  'post-applypatch': 'am',
};

interface Batch {
  /** The records that are still to be written, with that of the ticket's own commit last. */
  originsOf: (ticket: Ticket) => Iterable<OriginRecord>;
  isInReflog: (ticket: Ticket) => boolean;
}

/** Reads tickets together, since one's commit may be the source of another's. */
export function readBatch(repository: Repository, tickets: Ticket[]): Batch {
  const sightings = new Map<string, Sighting>();
  const makers = new Map<string, Maker>();
  const provenance = new Provenance(repository, sightings);
  const origins = new Origins(provenance, makers);

  function sight({ commit, event, fields }: Ticket): string[] {
    const isRebase = event === 'post-rewrite';
    // A rebase reports a commit that it dropped as rewritten into the one before, which may be a stranger's.
    if (commit === fields.onto) return [];
    const { pairs, subject } = readSourceNote(repository, commit);
    const notes = pairs.filter(({ made }) => made !== fields.onto && (isRebase || made === commit));
    const birth = event !== 'post-commit' ? provenance.reflog.birthOf(commit) : undefined;
    // Commits made by hand while a rebase has stopped are not among its pairs.
    const steps = (birth && provenance.reflog.rebaseAround(birth)?.made.reverse()) ?? [];
    const others = [...steps, ...notes.map(({ made }) => made)].filter((id) => id !== commit);
    const commits = unique([...others, commit]);
    for (const id of commits) {
      const [seen, maker] = [sightings.get(id), makers.get(id)];
      const making = seen?.making ?? (isRebase ? 'rework' : MAKING_BY_EVENT[event]);
      sightings.set(id, {
        making,
        sources: seen?.sources ?? [],
        subject: id === commit ? subject : seen?.subject,
      });
      makers.set(id, {
        declared: [...(maker?.declared ?? []), ...declaredBuilders(fields)],
        agents: [
          ...(maker?.agents ?? []),
          ...agentsInEnvironment(fields),
          ...(fields.agent ? [fields.agent] : []),
        ],
        ref: fields.ref,
      });
    }
    for (const { source, made } of notes) sightings.get(made)?.sources.push(source);
    return commits;
  }
  const commitsOf = new Map(tickets.map((ticket) => [ticket, sight(ticket)]));
  const named = [...sightings].flatMap(([id, { sources }]) => [id, ...sources]);

  /** Where git cannot tell the lineage, as in a damaged repository, what the hook saw is kept and nothing runs unasked. */
  function originOf(commit: string): OriginRecord {
    try {
      // One call to git serves the whole batch.
      provenance.history.untrusted(named.splice(0));
      return origins.of(commit);
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      const { declared = [], agents = [] } = makers.get(commit) ?? {};
      const { builders = [], assumed = [], runnable = false } = provenance.recordOf(commit) ?? {};
      return {
        version: 1,
        kind: 'origin',
        commit,
        builders: unique([...builders, ...declared, ...agents]),
        assumed,
        runnable,
      };
    }
  }

  return {
    isInReflog: ({ commit }) => provenance.reflog.birthOf(commit) !== undefined,
    *originsOf(ticket) {
      for (const commit of commitsOf.get(ticket) ?? []) {
        if (commit === ticket.commit || !provenance.recordOf(commit)) yield originOf(commit);
      }
    },
  };
}
