import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { hasCode } from './errors.ts';

/** Creates a folder that only its owner can enter. */
export function makePrivateDir(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

export const readIfPresent = (path: string): Buffer | null => unlessAbsent(() => readFileSync(path), null);

export const listIfPresent = (path: string): string[] => unlessAbsent(() => readdirSync(path).sort(), []);

export type JsonFile<T> = { state: 'valid'; value: T } | { state: 'absent' } | { state: 'damaged' };

export function readJson<T>(path: string, validate: (value: unknown) => value is T): JsonFile<T> {
  try {
    const bytes = readIfPresent(path);
    if (!bytes) return { state: 'absent' };
    const value: unknown = JSON.parse(bytes.toString());
    return validate(value) ? { state: 'valid', value } : { state: 'damaged' };
  } catch {
    return { state: 'damaged' };
  }
}

/** For state that can be made again, where a damaged file is as good as none. */
export function readJsonOrNull<T>(path: string, validate: (value: unknown) => value is T): T | null {
  const file = readJson(path, validate);
  return file.state === 'valid' ? file.value : null;
}

function unlessAbsent<T>(read: () => T, absent: T): T {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return absent;
    throw error;
  }
}
