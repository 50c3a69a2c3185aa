import { writeRecord } from '../evidence/write-records.ts';
import { Origins, type Maker } from '../landing/lineage/origins.ts';
import { Provenance, type Sighting } from '../landing/lineage/provenance.ts';
import type { Making } from '../landing/lineage/reflog.ts';
import { agentsInEnvironment, declaredBuilders } from '../model/builders.ts';
import { unique } from '../model/collections.ts';
import type { OriginRecord } from '../model/records.ts';
import { GateError } from '../system/errors.ts';
import type { Repository } from '../system/repository.ts';
import { enqueueJob } from './enqueue.ts';
import { pruneSourceNotes, readSourceNote } from './source-notes.ts';
import { readTickets, removeTicket, type Ticket } from './tickets.ts';

/** How long a hook may take to finish a ticket, or to follow an amend's ticket with its note. */
const HOOK_GRACE_MS = 1000;
/** The worker's lock goes stale if it is kept from its timers for long. */
const MAX_BATCH_MS = 1500;

const MAKING_BY_EVENT: Record<string, Making | undefined> = {
  'post-commit': 'commit',
  'post-merge': 'merge',
  'post-applypatch': 'am',
};

/** Turns each waiting ticket into origin records and a job, and only then removes it. */
export function absorbTickets(repository: Repository): void {
  const tickets = readTickets(repository).filter((ticket) => ticket.isWhole || !isFresh(ticket));
  if (tickets.length === 0) return;
  const deadline = Date.now() + MAX_BATCH_MS;
  const { originsOf, isPremature } = readBatch(repository, tickets);
  for (const ticket of tickets) {
    if (isPremature(ticket)) break;
    for (const origin of originsOf(ticket)) {
      writeRecord(repository, origin);
      if (Date.now() > deadline && origin.commit !== ticket.commit) return;
    }
    const { commit, fields, writtenAt } = ticket;
    enqueueJob(repository, {
      commit,
      trigger: 'commit',
      branch: /^refs\/heads\/(.+)/.exec(fields.ref ?? '')?.[1] ?? null,
      worktree: fields.worktree ?? null,
      path: fields.PATH ?? process.env.PATH ?? '',
      queuedAt: writtenAt,
    });
    removeTicket(repository, ticket);
    if (Date.now() > deadline) return;
  }
  pruneSourceNotes(repository);
}

const isFresh = ({ writtenAt }: Ticket): boolean => Math.abs(Date.now() - writtenAt) < HOOK_GRACE_MS;

interface Batch {
  /** The records that are still to be written, with that of the ticket's own commit last. */
  originsOf: (ticket: Ticket) => Iterable<OriginRecord>;
  /** With no reflog, only post-rewrite tells an amend from a commit, and it fires after post-commit. */
  isPremature: (ticket: Ticket) => boolean;
}

function readBatch(repository: Repository, tickets: Ticket[]): Batch {
  const sightings = new Map<string, Sighting>();
  const makers = new Map<string, Maker>();
  const provenance = new Provenance(repository, sightings);
  const origins = new Origins(provenance, makers);

  function sight({ commit, event, fields }: Ticket): string[] {
    const isRebase = event === 'post-rewrite';
    // A rebase reports a commit that it dropped as rewritten into the one before, which may be a stranger's.
    if (commit === fields.onto) return [];
    const notes = readSourceNote(repository, commit).filter(
      ({ made }) => made !== fields.onto && (isRebase || made === commit),
    );
    const birth = event !== 'post-commit' ? provenance.reflog.birthOf(commit) : undefined;
    // Commits made by hand while a rebase has stopped are not among its pairs.
    const steps = (birth && provenance.reflog.rebaseAround(birth)?.made.reverse()) ?? [];
    const others = [...steps, ...notes.map(({ made }) => made)].filter((id) => id !== commit);
    const commits = unique([...others, commit]);
    for (const id of commits) {
      const [seen, maker] = [sightings.get(id), makers.get(id)];
      const making = seen?.making ?? (isRebase ? 'rework' : MAKING_BY_EVENT[event]);
      sightings.set(id, { making, sources: seen?.sources ?? [] });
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
  provenance.history.factsOf([...sightings].flatMap(([id, { sources }]) => [id, ...sources]));

  /** Where git cannot tell the lineage, as in a damaged repository, what the hook saw is kept and nothing runs unasked. */
  function originOf(commit: string): OriginRecord {
    try {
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
    isPremature: (ticket) =>
      ticket.event === 'post-commit' && isFresh(ticket) && !provenance.reflog.birthOf(ticket.commit),
    *originsOf(ticket) {
      for (const commit of commitsOf.get(ticket) ?? []) {
        if (commit === ticket.commit || !provenance.recordOf(commit)) yield originOf(commit);
      }
    },
  };
}
