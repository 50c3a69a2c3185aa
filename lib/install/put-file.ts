import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readIfPresent } from '../system/files.ts';

/** Makes a file hold the content, in one step. True if it did not already. */
export function putFile(path: string, content: string | Buffer, { executable = false } = {}): boolean {
  const bytes = Buffer.from(content);
  if (readIfPresent(path)?.equals(bytes) && (!executable || statSync(path).mode & 0o100)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, bytes, { mode: executable ? 0o755 : 0o644, fsync: false });
  return true;
}
