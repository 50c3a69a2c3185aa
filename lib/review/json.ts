/** undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const jsonLines = (text: string): unknown[] =>
  text
    .split('\n')
    .map(parseJson)
    .filter((value) => value !== undefined);

/** What lies at a path in data of unknown shape. */
export const valueAt = (data: unknown, ...path: string[]): unknown =>
  path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data);

export function textAt(data: unknown, ...path: string[]): string | null {
  const value = valueAt(data, ...path);
  return typeof value === 'string' ? value : null;
}

export function amountAt(data: unknown, ...path: string[]): number | null {
  const value = valueAt(data, ...path);
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}

export const entriesAt = (data: unknown, ...path: string[]): [string, unknown][] =>
  Object.entries(valueAt(data, ...path) ?? {});

/** The sum of those that are known; null if none is. */
export const sumKnown = (amounts: (number | null)[]): number | null =>
  amounts.reduce((sum, amount) => (amount === null ? sum : (sum ?? 0) + amount), null);
