import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../../system/errors.ts';
import { listIfPresent, readIfPresent } from '../../system/files.ts';
import { gitAsync } from '../../system/git.ts';
import { remove } from './remove.ts';
import { readSettings, readSource, type Setting, type Source } from './source.ts';
import { checkOutTree, openTree, ownGit, ownPlace, type Entry, type Tree, type TreePlace } from './tree.ts';

/** Checks out the submodules of a tree, and theirs. `worktree` is the user's own copy of the tree. */
export async function checkOutSubmodules(
  parent: Tree,
  worktree: string,
  log: (line: string) => void,
): Promise<Tree[]> {
  if (parent.submodules.length === 0) return [];
  const declared = parent.files.find(({ path }) => path === '.gitmodules');
  const settings = declared ? await readSettings(ownPlace(parent), ['--blob', declared.id]) : [];
  const trees: Tree[] = [];
  for (const entry of parent.submodules) {
    const tree = await checkOutSubmodule(parent, entry, settings, worktree, log);
    if (tree) trees.push(tree, ...(await checkOutSubmodules(tree, join(worktree, entry.path), log)));
  }
  return trees;
}

async function checkOutSubmodule(
  parent: Tree,
  { path, id }: Entry,
  declared: Setting[],
  worktree: string,
  log: (line: string) => void,
): Promise<Tree | null> {
  const { dir, env, signal } = parent;
  const place: TreePlace = { dir, env, signal, prefix: `${parent.prefix}${path}/`, commit: id };
  const pathKey = declared.find(([key, value]) => key.endsWith('.path') && value === path)?.[0];
  const name = pathKey?.slice('submodule.'.length, -'.path'.length) ?? path;
  const gitDirs = localGitDirs(parent.source, name, join(worktree, path));
  const settings = new Map([...declared, ...parent.source.settings]);
  const givenUrl = settings.get(`submodule.${name}.url`);
  const url = givenUrl && absoluteUrl(givenUrl, settings.get('remote.origin.url') ?? worktree);
  const source =
    gitDirs.length > 0
      ? await readSource(gitDirs, join(worktree, path), env)
      : remoteSource(parent.source, url);
  await openTree(place, source);
  if (await hasCommit(place)) return checkOutTree(place, source);
  try {
    if (!url) throw new Error('it has no URL');
    if (settings.get(`submodule.${name}.update`) === 'none') throw new Error('its update mode is none');
    await fetchCommit(place, url);
  } catch (error) {
    signal?.throwIfAborted();
    const cause = `submodule ${parent.prefix}${path} has no commit ${id} here: ${messageOf(error)}`;
    if (gitDirs.length > 0) throw new Error(cause, { cause: error });
    // One that the user does without, a private one perhaps, is as empty here as in their own worktree.
    log(`Left empty, since ${cause}`);
    await remove(join(dir, place.prefix));
    mkdirSync(join(dir, place.prefix));
    return null;
  }
  return checkOutTree(place, source);
}

/** Each linked worktree has its own copy of a submodule, and an unpushed commit may be in any of them. */
function localGitDirs(parent: Source, name: string, folder: string): string[] {
  const owners = parent.gitDirs.flatMap((gitDir) => [
    gitDir,
    ...listIfPresent(join(gitDir, 'worktrees')).map((id) => join(gitDir, 'worktrees', id)),
  ]);
  const dotGit = join(folder, '.git');
  const link = existsSync(join(dotGit, 'HEAD')) ? null : readIfPresent(dotGit)?.toString();
  const current = link ? resolve(folder, link.replace(/^gitdir: /, '').trim()) : dotGit;
  const candidates = new Set([current, ...owners.map((owner) => join(owner, 'modules', name))]);
  return [...candidates].filter((gitDir) => existsSync(join(gitDir, 'objects')));
}

/** For a submodule that the user has never cloned. */
function remoteSource(parent: Source, url = ''): Source {
  const inherited = parent.settings.filter(
    ([key]) => !/^(remote|submodule|extensions)\.|^lfs\.url$/.test(key),
  );
  return { gitDirs: [], refs: '', settings: [...inherited, ['remote.origin.url', url]] };
}

async function hasCommit(place: TreePlace): Promise<boolean> {
  const args = ['cat-file', '-e', place.commit];
  return (await gitAsync(ownPlace(place), args, { allowExit: [1, 128] })).exitCode === 0;
}

async function fetchCommit(place: TreePlace, url: string): Promise<void> {
  // As under `git submodule`, a URL from a commit may use only the transports that are always safe.
  const guarded = { ...place, env: { ...place.env, GIT_PROTOCOL_FROM_USER: '0' } };
  // HEAD names the missing commit, which the fetch's connectivity check would trip over.
  await ownGit(guarded, ['symbolic-ref', 'HEAD', 'refs/heads/unborn/unborn']);
  await ownGit(guarded, [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-recurse-submodules',
    '--',
    url,
    place.commit,
  ]);
}

/** A URL that starts with `./` or `../` is relative to the parent's own. */
function absoluteUrl(url: string, parentUrl: string): string {
  const [steps] = /^(\.\.?\/)+/.exec(url) ?? [];
  if (!steps) return url;
  let base = parentUrl.replace(/\/$/, '');
  for (let up = steps.split('../').length; up > 1; up--) base = base.replace(/\/?[^/:]+$/, '');
  return `${base}${base.endsWith(':') ? '' : '/'}${url.slice(steps.length)}`;
}
