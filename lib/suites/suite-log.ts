import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

const TAIL_BYTES = 1500;
const TAIL_LINES = 12;

export async function logDigest(logFile: string): Promise<string> {
  const hash = createHash('sha256');
  const file = await open(logFile);
  // One buffer for the whole log: a stream would leave the collector a gigabyte of them.
  const buffer = Buffer.allocUnsafe(1024 * 1024);
  try {
    for (let size; (size = (await file.read(buffer)).bytesRead) > 0;) hash.update(buffer.subarray(0, size));
  } finally {
    await file.close();
  }
  return `sha256:${hash.digest('hex')}`;
}

export async function logTail(logFile: string): Promise<string> {
  const start = Math.max(0, statSync(logFile).size - TAIL_BYTES);
  const tail = await text(createReadStream(logFile, { start }));
  return tail.trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
}

export const appendToLog = (logFile: string, source: string): Promise<void> =>
  pipeline(createReadStream(source), createWriteStream(logFile, { flags: 'a' }));
