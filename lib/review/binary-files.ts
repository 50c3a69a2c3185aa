import { setImmediate as letOthersRun } from 'node:timers/promises';
import { sum } from '../model/collections.ts';
import { decodeText } from '../system/decode.ts';
import { gitAsync, splitLines } from '../system/git.ts';
import { readObjects } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';
import { batches } from './batches.ts';
import type { FileDiff } from './diff.ts';

const BINARY_PATCH = /\nindex (\w+)\.\.(\w+)[^\n]*\nBinary files [^\n]* differ\n/;
const MAX_DECODED_BYTES = 4 * 1024 * 1024;
const MAX_EDITED_LINES = 2000;
const SAMPLE_BYTES = 8000;

/**
 * One NUL byte makes git call a file binary, which would hide a script that holds one, or any UTF-16 text.
 * Those are shown as text. A real binary file is named with its sizes.
 */
export async function* describeBinaries(repository: Repository, files: FileDiff[]): AsyncGenerator<FileDiff> {
  const blobsOf = ({ text }: FileDiff): string[] => BINARY_PATCH.exec(text)?.slice(1) ?? [];
  const sizes = await sizesOf(repository, files.flatMap(blobsOf));
  const sizeOf = (id: string): number => sizes.get(id) ?? 0;
  const toRead = (file: FileDiff): string[] =>
    blobsOf(file).filter((id) => sizeOf(id) > 0 && sizeOf(id) <= MAX_DECODED_BYTES);
  const weigh = (file: FileDiff): number => sum(toRead(file).map((id) => sizeOf(id)));
  for (const batch of batches(files, weigh, 2 * MAX_DECODED_BYTES)) {
    await letOthersRun();
    const blobs = readObjects(repository, batch.flatMap(toRead));
    for (const file of batch) {
      const ids = blobsOf(file);
      const [sizeBefore, sizeAfter] = ids.map(sizeOf);
      const [before, after] = ids.map((id) => (sizeOf(id) === 0 ? '' : asText(blobs.get(id)?.content)));
      let { text } = file;
      if (ids.length > 0) text += `[${sizeBefore} bytes before, ${sizeAfter} after.]\n`;
      if (after || (after === '' && before))
        text += `[It reads as text:]\n${await hunks(before ?? '', after)}`;
      yield { path: file.path, text };
    }
  }
}

async function sizesOf(repository: Repository, ids: string[]): Promise<Map<string, number>> {
  // An id of zeros stands for the side on which the file does not exist.
  const input = ids.filter((id) => /[^0]/.test(id)).join('\n');
  if (!input) return new Map();
  const { stdout } = await gitAsync(repository, ['cat-file', '--batch-check'], { input: `${input}\n` });
  const rows = splitLines(stdout.toString()).map((line) => line.split(' '));
  return new Map(rows.map(([id = '', , size = 0]) => [id, Number(size)]));
}

/** null for bytes that are not mostly text. */
function asText(bytes: Buffer | undefined): string | null {
  // Most binary files give themselves away at once.
  if (!bytes || (bytes.length > SAMPLE_BYTES && asText(bytes.subarray(0, SAMPLE_BYTES)) === null))
    return null;
  const text = decodeText(bytes).replace(/\0+/g, (run) => `␀${run.length > 1 ? `×${run.length}` : ''}`);
  const noise = text.length - text.replace(/[^\P{Cc}\t\n]|[\ufffd␀]/gu, '').length;
  return noise <= Math.max(1, text.length / 10) ? text : null;
}

async function hunks(before: string, after: string): Promise<string> {
  const { createPatch } = await import('diff');
  const patch = createPatch('', before, after, '', '', { maxEditLength: MAX_EDITED_LINES });
  if (patch !== undefined)
    return patch.includes('\n@@ ') ? patch.slice(patch.indexOf('\n@@ ') + 1) : '[The text is the same.]\n';
  const marked = (sign: string, text: string): string =>
    text ? `${sign}${text.replaceAll('\n', `\n${sign}`)}\n` : '';
  return `@@ whole file @@\n${marked('-', before)}${marked('+', after)}`;
}
