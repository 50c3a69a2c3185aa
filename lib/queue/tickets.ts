import { listIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { ticketsDir } from './layout.ts';

export const hasTickets = (repository: Repository): boolean =>
  listIfPresent(ticketsDir(repository)).length > 0;

/** The commits that waiting tickets will queue. */
export const ticketedCommits = (repository: Repository): string[] =>
  listIfPresent(ticketsDir(repository)).map((name) => name.split('.', 1)[0] ?? '');
