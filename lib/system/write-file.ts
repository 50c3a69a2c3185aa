import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makePrivateDir } from './files.ts';

/** Readers see the old file or the new one, never a part. `durable: false` skips the flush to disk. */
export function writeJson(path: string, value: unknown, { durable = true } = {}): void {
  makePrivateDir(dirname(path));
  writeFileAtomic.sync(path, `${JSON.stringify(value)}\n`, { mode: 0o600, fsync: durable });
}

/** Replaces one of the user's files in one step, keeping its mode. */
export function replaceFile(path: string, content: string | Buffer): void {
  writeFileAtomic.sync(path, content);
}
