export const shortId = (id: string): string => id.slice(0, 10);

/** A command that the user can paste. */
export const gateCommand = (...words: string[]): string => ['npx tegate-hooks', ...words].join(' ');

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few items, and how many more there are. */
export function firstFew(items: string[], limit: number): string[] {
  return items.length > limit ? [...items.slice(0, limit), `and ${items.length - limit} more`] : items;
}
