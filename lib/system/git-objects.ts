import { GateError } from './errors.ts';
import { git, gitResult, splitNul, type GitPlace } from './git.ts';

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** Reads many objects, named as `<rev>` or `<rev>:<path>`, with one git process. Missing ones are left out. */
export function readObjects(place: GitPlace, names: string[]): Map<string, GitObject> {
  const objects = new Map<string, GitObject>();
  // The batch protocol is line-based, so a name with a line break cannot be asked for.
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
  if (asked.length === 0) return objects;
  const { stdout } = gitResult(place, ['cat-file', '--batch'], { input: `${asked.join('\n')}\n` });
  let offset = 0;
  for (const name of asked) {
    const headerEnd = stdout.indexOf('\n', offset);
    const [, id, type, size] =
      /^([0-9a-f]+) (\w+) (\d+)$/.exec(stdout.toString('utf8', offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (!id || !type) continue;
    objects.set(name, { id, type, content: stdout.subarray(offset, offset + Number(size)) });
    offset += Number(size) + 1;
  }
  return objects;
}

/** The first of the paths that is a file at the commit. */
export function readFileAt(place: GitPlace, commit: string, ...paths: string[]): Buffer | null {
  const objects = readObjects(
    place,
    paths.map((path) => `${commit}:${path}`),
  );
  return [...objects.values()].find(({ type }) => type === 'blob')?.content ?? null;
}

export const isAncestor = (place: GitPlace, older: string, newer: string): boolean =>
  gitResult(place, ['merge-base', '--is-ancestor', older, newer], { allowExit: [1, 128] }).exitCode === 0;

export const listTree = (place: GitPlace, tree: string): string[] =>
  splitNul(git(place, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', tree]));

/** The commit that a revision names. Its text is never read as an option. */
export function resolveCommit(place: GitPlace, revision: string): string {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options'];
  const parse = (name: string): string =>
    gitResult(place, [...args, name], { allowExit: [1, 128] })
      .stdout.toString()
      .trim();
  // In `:/text`, a suffix would become part of the text to search for.
  const commit = parse(`${revision.startsWith(':/') ? parse(revision) : revision}^{commit}`);
  if (/^[0-9a-f]+$/.test(commit)) return commit;
  if (revision === 'HEAD') throw new GateError('usage', 'This branch has no commits yet.', 'git commit');
  throw new GateError(
    'usage',
    `"${revision}" is not a commit in this repository.`,
    'git log --oneline --all',
  );
}

/** The id of the empty tree, under the hash function that made `anyId`. */
export const emptyTree = (anyId: string): string =>
  anyId.length === 64
    ? '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321'
    : '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
