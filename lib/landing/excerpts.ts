import { memoize } from '../model/collections.ts';
import type { Finding, ReviewRecord } from '../model/records.ts';
import { decodeText } from '../system/decode.ts';
import { emptyTree, readFileAt } from '../system/git-objects.ts';
import { gitResult, type GitPlace } from '../system/git.ts';

const CONTEXT_LINES = 3;
const MAX_FILE_BYTES = 2 * 1024 * 1024;

export interface DiffLine {
  sign: string;
  /** In the new file; null for a removed line. */
  number: number | null;
  text: string;
}

/** Returns a function that gives the lines of the reviewed diff around a finding, or none if it points nowhere. */
export function excerptReader(place: GitPlace, review: ReviewRecord): (finding: Finding) => DiffLine[] {
  const linesOf = memoize((file: string): DiffLine[] => {
    try {
      return wholeFileDiff(place, review, file);
    } catch {
      // The path is an engine's word, and may be anything.
      return [];
    }
  });
  return ({ file, line }) => {
    const lines = file && line ? linesOf(file) : [];
    const index = lines.findIndex(({ number }) => number === line);
    return index < 0 ? [] : lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
  };
}

function wholeFileDiff(place: GitPlace, { tree, baseTree }: ReviewRecord, file: string): DiffLine[] {
  const content = readFileAt(place, tree, file);
  if (!content || content.length > MAX_FILE_BYTES || content.includes(0)) return [];
  const options = ['-r', '--patch', '--text', '--no-renames', `--unified=${MAX_FILE_BYTES}`];
  const args = ['diff-tree', ...options, baseTree ?? emptyTree(tree), tree, '--', `:(top,literal)${file}`];
  const patch = decodeText(gitResult(place, args, { maxBytes: 4 * MAX_FILE_BYTES }).stdout);
  const hunk = /^@@ .*\n([^]*)/m.exec(patch)?.[1];
  const unchanged = (): string[] =>
    decodeText(content)
      .trimEnd()
      .split('\n')
      .map((line) => ` ${line}`);
  let number = 0;
  return (hunk?.split('\n') ?? unchanged())
    .filter((line) => /^[ +-]/.test(line))
    .map((line) => ({
      sign: line.charAt(0),
      number: line.startsWith('-') ? null : ++number,
      text: line.slice(1),
    }));
}
