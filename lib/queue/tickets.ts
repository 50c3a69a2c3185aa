import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent, makePrivateDir } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { ticketsDir } from './layout.ts';

/** What a hook saw. The file `<commit>.<event>.<process>` holds `name=value` fields and `end`, each ended by NUL. */
export interface Ticket {
  name: string;
  commit: string;
  /** The git hook that wrote it, or `agent`. */
  event: string;
  writtenAt: number;
  /** False while it is being written, or if it is damaged. */
  isWhole: boolean;
  /**
   * `ref`, `worktree`, `exports`, and the variables `PATH`, `TEGATE_BUILDER` and the agents' markers. A rebase adds `onto`.
   * An agent hook adds `agent`, and `superseded` for a commit that needs its builder noted but no job.
   */
  fields: Record<string, string | undefined>;
}

const END = 'end\0';

const ticketNames = (repository: Repository): string[] =>
  listIfPresent(ticketsDir(repository)).filter((name) => /^([0-9a-f]{40}|[0-9a-f]{64})(\.|$)/.test(name));

export const hasTickets = (repository: Repository): boolean => ticketNames(repository).length > 0;

/** The commits that waiting tickets will queue. */
export const ticketedCommits = (repository: Repository): string[] =>
  ticketNames(repository).map((name) => name.split('.', 1)[0] ?? '');

/** Oldest first, and no two at one time: a file's clock is coarse, and the newer commit has to supersede the older. */
export function readTickets(repository: Repository): Ticket[] {
  const writer = ({ name }: Ticket): number => Number(name.split('.')[2]);
  const tickets = ticketNames(repository)
    .map((name) => readTicket(repository, name))
    .sort((a, b) => a.writtenAt - b.writtenAt || writer(a) - writer(b));
  return tickets.map((ticket, index) => ({ ...ticket, writtenAt: ticket.writtenAt + index / 1000 }));
}

export function writeTicket(
  repository: Repository,
  { commit, event, fields }: Pick<Ticket, 'commit' | 'event' | 'fields'>,
): void {
  const text = Object.entries(fields).map(([name, value = '']) => `${name}=${value}\0`);
  const path = join(makePrivateDir(ticketsDir(repository)), `${commit}.${event}.${process.pid}`);
  writeFileSync(path, text.join('') + END);
}

export function removeTicket(repository: Repository, { name }: Ticket): void {
  rmSync(join(ticketsDir(repository), name), { recursive: true, force: true });
}

/** Reads `name=value` fields that each end with NUL. */
export const parseFields = (text: string): Ticket['fields'] =>
  Object.fromEntries(
    text
      .split('\0')
      .slice(0, -1)
      .map((field) => field.split(/=(.*)/s, 2) as [string, string]),
  );

function readTicket(repository: Repository, name: string): Ticket {
  const [commit = '', event = ''] = name.split('.');
  const path = join(ticketsDir(repository), name);
  try {
    const text = readFileSync(path, 'utf8');
    const isWhole = text.endsWith(`\0${END}`);
    return {
      name,
      commit,
      event,
      writtenAt: statSync(path).mtimeMs,
      isWhole,
      fields: parseFields(text),
    };
  } catch {
    // Its name still says which commit to queue.
    return { name, commit, event, writtenAt: 0, isWhole: false, fields: {} };
  }
}
