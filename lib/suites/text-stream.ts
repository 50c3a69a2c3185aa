import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const CHUNK_BYTES = 64 * 1024;
const LINE_LIMIT = 64 * 1024;

/** What `decodeText` gives, a piece at a time, for a file of any size. */
export function* textChunks(path: string): Generator<string> {
  const descriptor = openSync(path, 'r');
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let afterReturn = false;
  try {
    for (let size; (size = readSync(descriptor, buffer)) > 0;) {
      const bytes = buffer.subarray(0, size);
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
      const text = decoder.decode(bytes, { stream: true });
      yield text.slice(afterReturn && text.startsWith('\n') ? 1 : 0).replace(/\r\n?/g, '\n');
      afterReturn = text.endsWith('\r');
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A file's lines. Output with no line breaks costs no memory, since a very long line is cut. */
export function* textLines(path: string): Generator<string> {
  let partial = '';
  for (const chunk of textChunks(path)) {
    const lines = chunk.split('\n');
    lines[0] = partial.length > LINE_LIMIT ? partial : partial + lines[0];
    partial = lines.pop() ?? '';
    yield* lines;
  }
  if (partial) yield partial;
}
