import { cpSync, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfData } from '../../system/digest.ts';
import { readIfPresent } from '../../system/files.ts';
import { gitAsync, splitNul, type GitPlace } from '../../system/git.ts';
import { SHAPES_FILES, writeGitDir } from './git-dir.ts';
import { ownGitDir } from './layout.ts';
import { remove } from './remove.ts';
import type { Source } from './source.ts';

/** The top of the checkout, or a submodule in it. */
export interface TreePlace {
  /** The top of the checkout. */
  dir: string;
  /** Empty, or a submodule's path and a slash. */
  prefix: string;
  commit: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface Entry {
  path: string;
  id: string;
}

export interface Tree extends TreePlace {
  source: Source;
  files: Entry[];
  submodules: Entry[];
}

/** The gate works through a git folder of its own, so nothing that a test does to `.git` can mislead it. */
export function ownPlace({ dir, prefix, env }: TreePlace): GitPlace {
  const cwd = join(dir, prefix);
  const own = { GIT_DIR: ownGitDir(dir, prefix), GIT_WORK_TREE: cwd, GIT_TERMINAL_PROMPT: '0' };
  return { cwd, env: { ...env, ...own, GIT_LFS_SKIP_SMUDGE: undefined } };
}

export async function ownGit(tree: TreePlace, args: string[]): Promise<string> {
  return (await gitAsync(ownPlace(tree), args, { signal: tree.signal })).stdout.toString();
}

export async function openTree(place: TreePlace, source: Source): Promise<void> {
  const folder = join(place.dir, place.prefix.slice(0, -1));
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) await remove(folder);
  mkdirSync(folder, { recursive: true });
  const gitDir = ownGitDir(place.dir, place.prefix);
  for (const name of ['index.lock', 'shallow']) rmSync(join(gitDir, name), { force: true });
  writeGitDir(gitDir, source, place.commit);
}

/** Brings the tracked files of an open tree to its commit. */
export async function checkOutTree(place: TreePlace, source: Source): Promise<Tree> {
  const gitDir = ownGitDir(place.dir, place.prefix);
  const [index, shapeFile] = [join(gitDir, 'index'), join(gitDir, 'shape')];
  const isNew = !existsSync(index);
  const restored = restoreTrackedFiles(place);
  const listed = listEntries(place);
  await Promise.allSettled([restored, listed]);
  const [entries] = await Promise.all([listed, restored]);
  // Git leaves an unchanged file alone, even if it would now get other line endings or another filter.
  const shape = digestOfData([
    entries.files.filter(({ path }) => path.endsWith('.gitattributes')),
    source.settings.filter(([key]) => SHAPES_FILES.test(key)),
  ]);
  if (readIfPresent(shapeFile)?.toString() !== shape) {
    if (!isNew) {
      for (const path of [shapeFile, index]) rmSync(path, { force: true });
      await restoreTrackedFiles(place);
    }
    writeFileSync(shapeFile, shape);
  }
  return { ...place, source, ...entries };
}

export async function restoreTrackedFiles(tree: TreePlace): Promise<void> {
  await ownGit(tree, ['read-tree', '--reset', '-u', tree.commit]);
}

/** Removes all that is untracked, but for the `kept` paths, which start at the top of the checkout. */
export async function cleanTree(tree: Tree, kept: string[]): Promise<void> {
  const patterns = kept
    .filter((path) => path.startsWith(tree.prefix))
    .map((path) => `--exclude=/${path.slice(tree.prefix.length).replace(/[\\*?[ ]/g, '\\$&')}`);
  await Promise.all([ownGit(tree, ['clean', '-ffdxq', ...patterns]), removeNestedRepositories(tree)]);
}

/** Untracked files, and folders that hold no tracked file. */
export async function listUntracked(tree: TreePlace): Promise<string[]> {
  const paths = splitNul(await ownGit(tree, ['ls-files', '-z', '--others', '--directory']));
  return paths.map((path) => tree.prefix + path.replace(/\/$/, ''));
}

/** Gives the project's own commands a new `.git`, with nothing left of an earlier one. */
export async function renewDotGit({ dir, prefix, source, commit }: Tree): Promise<void> {
  const [dotGit, gitDir] = [join(dir, prefix, '.git'), ownGitDir(dir, prefix)];
  await remove(dotGit);
  writeGitDir(dotGit, { ...source, gitDirs: [...source.gitDirs, gitDir] }, commit);
  // By the index's own time, git knows which entries are too new to trust.
  cpSync(join(gitDir, 'index'), join(dotGit, 'index'), { preserveTimestamps: true });
}

async function listEntries(place: TreePlace): Promise<Pick<Tree, 'files' | 'submodules'>> {
  const files: Entry[] = [];
  const submodules: Entry[] = [];
  for (const line of splitNul(await ownGit(place, ['ls-tree', '-r', '-z', place.commit]))) {
    const tab = line.indexOf('\t');
    const entry = { path: line.slice(tab + 1), id: line.slice(tab - place.commit.length, tab) };
    (line.startsWith('160000') ? submodules : files).push(entry);
  }
  return { files, submodules };
}

// `git clean` passes over a `.git` in a tracked folder: a test's `git init`, or what was a submodule before.
async function removeNestedRepositories({ dir, prefix, files }: Tree): Promise<void> {
  const folders = new Set<string>(['']);
  for (const { path } of files) {
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  folders.delete('');
  const found = [...folders].map((folder) => `${dir}/${prefix}${folder}/.git`).filter(existsSync);
  await Promise.all(found.map(remove));
}

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
