import { createHash } from 'node:crypto';

export const digest = (content: string | Uint8Array): string =>
  `sha256:${createHash('sha256').update(content).digest('hex')}`;

/** A name that is safe for a file, whatever the text holds. */
export const fileKey = (text: string): string => digest(text).slice('sha256:'.length, 'sha256:'.length + 20);

/** The same for equal data, whatever the order of its keys. */
export const digestOfData = (data: unknown): string => digest(JSON.stringify(data, sortKeys));

const sortKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
