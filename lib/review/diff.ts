import { isUtf8 } from 'node:buffer';
import { stepFor } from '../decision/next-steps.ts';
import { GitOutputTooLarge } from '../system/git.ts';
import { emptyTree } from '../system/git-objects.ts';
import type { ReviewRequest } from './contract.ts';
import { fetchMissingObjects, type Export } from './export.ts';
import { NoAnswer } from './no-answer.ts';
import { describeBinaries } from './binary-files.ts';

export interface FileDiff {
  /** As git prints it, so in quotes if it holds a control character. */
  path: string;
  text: string;
}

const MAX_DIFF_CHARACTERS = 10_000_000;
/** Before long lockfiles are summarised. */
const MAX_GIT_OUTPUT_BYTES = 4 * MAX_DIFF_CHARACTERS;
const MAX_LOCKFILE_CHARACTERS = 50_000;
const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|flake|pubspec)\.lock)$/;

/** The whole change, file by file. */
export async function readDiff(request: ReviewRequest, snapshot: Export): Promise<FileDiff[]> {
  const tooLarge = new NoAnswer(
    'review_too_large',
    `The diff is larger than the review limit of ${MAX_DIFF_CHARACTERS.toLocaleString('en')} characters, so no engine was asked.`,
    `split it into smaller commits and have each reviewed before the next, or have a person run ${stepFor(request.landing, 'waive', '--reason "<why>"')}`,
  );
  const patch = await readPatch(request, snapshot).catch((error: unknown) => {
    throw error instanceof GitOutputTooLarge ? tooLarge : error;
  });
  const files: FileDiff[] = [];
  let size = 0;
  for await (const { path, text } of describeBinaries(request.repository, splitByFile(patch))) {
    const shown = withoutObjectIds(summariseLockfile(path, text));
    files.push({ path, text: shown });
    size += shown.length;
    if (size > MAX_DIFF_CHARACTERS) throw tooLarge;
  }
  return files;
}

/** The mode stays where it tells a link, a submodule or a program from a plain file. */
const withoutObjectIds = (text: string): string =>
  text.replace(/\nindex \w+\.\.\w+(?: 100644| (\d+))?(?=\n)/, (_line, mode?: string) =>
    mode ? `\nmode ${mode}` : '',
  );

async function readPatch(
  { repository, landing, need, signal }: ReviewRequest,
  snapshot: Export,
): Promise<Buffer> {
  const ends = [need.base?.id ?? emptyTree(landing.commit), landing.commit] as const;
  const args = [
    'diff-tree',
    '-r',
    '--patch',
    '--find-renames',
    '--full-index',
    '--ignore-submodules=none',
    ...ends,
  ];
  const read = (): Promise<Buffer> => snapshot.git(args, { maxBytes: MAX_GIT_OUTPUT_BYTES });
  return read().catch(async (error: unknown) => {
    if (error instanceof GitOutputTooLarge) throw error;
    await fetchMissingObjects(repository, ...ends, signal);
    return read();
  });
}

/** Each line of content has a prefix, so none can pass for a header. */
function splitByFile(patch: Buffer): FileDiff[] {
  const files: FileDiff[] = [];
  for (let start = 0; start < patch.length;) {
    const end = patch.indexOf('\ndiff --git ', start) + 1 || patch.length;
    const bytes = patch.subarray(start, end);
    const text = isUtf8(bytes)
      ? bytes.toString()
      : `${bytes.toString('latin1')}[Not UTF-8: shown as Latin-1.]\n`;
    files.push({ path: pathOf(text), text });
    start = end;
  }
  return files;
}

function pathOf(text: string): string {
  // Unless it is a rename, the header gives the same name twice.
  const names = text.slice('diff --git '.length, text.indexOf('\n'));
  return /\nrename to ([^\n]+)/.exec(text)?.[1] ?? names.slice((names.length + 1) / 2).replace('b/', '');
}

function summariseLockfile(path: string, text: string): string {
  if (text.length <= MAX_LOCKFILE_CHARACTERS || !LOCKFILE.test(path)) return text;
  const firstHunk = text.indexOf('\n@@ ') + 1;
  const lines = text.slice(firstHunk).split('\n');
  const added = lines.filter((line) => line.startsWith('+'));
  const removed = lines.filter((line) => line.startsWith('-'));
  const sources = new Set(added.flatMap((line) => line.match(/\b[a-z+]{2,20}:\/\/[^\s/"']+/g) ?? []));
  const summary = `${added.length} lines added, ${removed.length} removed. Added lines point to: ${[...sources].join(', ') || 'no address'}`;
  return `${text.slice(0, firstHunk)}[Lockfile, too long to show; read the file if it matters. ${summary}.]\n`;
}
