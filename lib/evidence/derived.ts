import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_ID } from '../model/generated/build-id.js';
import { readJsonOrNull } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { derivedDir } from './layout.ts';

/**
 * Remembers what is worked out from unchanging input, such as a parsed policy: loading the YAML parser alone would
 * take half of a push's time. An entry counts only for the very `input` and build that made it.
 */
export function derived<Value>(
  repository: Repository,
  name: string,
  input: string,
  compute: () => Value,
): Value {
  const path = join(derivedDir(repository), `${name}.json`);
  const key = `${BUILD_ID} ${name} ${input}`;
  const isCurrent = (entry: unknown): entry is { value: Value } =>
    (entry as { key?: string } | null)?.key === key;
  const remembered = readJsonOrNull(path, isCurrent);
  if (remembered) return remembered.value;
  const value = compute();
  try {
    // Not recursive, so that a repository without the gate stays untouched.
    if (!existsSync(derivedDir(repository))) mkdirSync(derivedDir(repository));
    writeFileSync(path, JSON.stringify({ key, value }));
  } catch {
    // On a full or read-only disk it is simply worked out again.
  }
  return value;
}
