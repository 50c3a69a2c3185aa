import { decodeText } from '../system/decode.ts';
import { splitLines } from '../system/git.ts';
import type { FileDiff } from './diff.ts';
import type { Export } from './export.ts';

const BINARY_PATCH = /\nindex (\w+)\.\.(\w+)[^\n]*\nBinary files [^\n]* differ\n/;
const MAX_DECODED_BYTES = 4 * 1024 * 1024;
const MAX_EDITED_LINES = 2000;

/**
 * One NUL byte makes git call a file binary, which would hide a script that holds one, or any UTF-16 text.
 * Those are shown as text. A real binary file is named with its sizes.
 */
export async function describeBinaries(files: FileDiff[], snapshot: Export): Promise<FileDiff[]> {
  const ids = files.flatMap(({ text }) => BINARY_PATCH.exec(text)?.slice(1) ?? []);
  if (ids.length === 0) return files;
  const sizes = await sizesOf(ids, snapshot);
  const readText = async (id: string): Promise<string | null> => {
    const size = sizes.get(id);
    if (!size) return '';
    return size > MAX_DECODED_BYTES ? null : asText(await snapshot.git(['cat-file', 'blob', id]));
  };
  const described: FileDiff[] = [];
  for (const { path, text } of files) {
    const [, oldId, newId] = BINARY_PATCH.exec(text) ?? [];
    let addition = '';
    if (oldId && newId) {
      addition = `[${sizes.get(oldId) ?? 0} bytes before, ${sizes.get(newId) ?? 0} after.]\n`;
      const after = await readText(newId);
      const before = after === null ? null : await readText(oldId);
      if (after || before) addition += `[It reads as text:]\n${await hunks(before ?? '', after ?? '')}`;
    }
    described.push({ path, text: text + addition });
  }
  return described;
}

async function sizesOf(ids: string[], snapshot: Export): Promise<Map<string, number>> {
  const listing = await snapshot.git(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` });
  const rows = splitLines(listing.toString()).map((line) => line.split(' '));
  return new Map(rows.map(([id = '', , size = 0]) => [id, Number(size)]));
}

/** null for bytes that are not mostly text. */
function asText(bytes: Buffer): string | null {
  const text = decodeText(bytes).replace(/\0+/g, (run) => `␀${run.length > 1 ? `×${run.length}` : ''}`);
  const sample = text.slice(0, 8000);
  const noise = sample.match(/[^\P{Cc}\t\n]|[\ufffd␀]/gu)?.length ?? 0;
  return noise <= Math.max(1, sample.length / 10) ? text : null;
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
