import { shellQuote } from '../system/text.ts';

export const shortId = (id: string): string => id.slice(0, 10);

/** A command that the user can paste. */
export const gateCommand = (...words: string[]): string => ['npx tegate-hooks', ...words].join(' ');

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few items, and how many more there are. */
export function firstFew(items: string[], limit: number): string[] {
  return items.length > limit ? [...items.slice(0, limit), `and ${items.length - limit} more`] : items;
}

/** A command about one commit, as judged for a destination with a policy of its own. */
export const commandFor = (verb: string, commit: string, into: string | null, ...options: string[]): string =>
  gateCommand(verb, shortId(commit), ...(into ? ['--into', shellQuote(into)] : []), ...options);
