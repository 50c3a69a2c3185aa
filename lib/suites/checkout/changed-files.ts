import { createHash } from 'node:crypto';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { validate } from '../../model/generated/checkout-state.js';
import { withoutGitHookVariables } from '../../system/environment.ts';
import { readJsonOrNull } from '../../system/files.ts';
import { gitAsync } from '../../system/git.ts';
import { checkoutStateFile } from './layout.ts';
import { ownGit, type TreePlace } from './tree.ts';

export interface Change {
  path: string;
  onlyMadeExecutable: boolean;
}

/** Tracked files that differ from the commit that was checked out. A moved HEAD is listed as `.git/HEAD`. */
export async function changedTrackedFiles(dir: string): Promise<string[]> {
  const state = readJsonOrNull(checkoutStateFile(dir), validate);
  if (!state) return ['.git/HEAD'];
  const env = { ...withoutGitHookVariables(process.env), PATH: state.searchPath };
  const changed: string[] = [];
  for (const [prefix, commit] of Object.entries(state.trees)) {
    const tree = { dir, prefix, commit, env };
    // Where git cannot even look, the run has destroyed the checkout.
    const [head, changes] = await Promise.all([headOf(tree), changesIn(tree)]).catch(
      () => [null, []] as const,
    );
    if (head !== commit) changed.push(`${prefix}.git/HEAD`);
    for (const { path, onlyMadeExecutable } of changes) {
      if (!(onlyMadeExecutable && state.executables.includes(path))) changed.push(path);
    }
  }
  return changed;
}

export async function changesIn(tree: TreePlace): Promise<Change[]> {
  const options = ['--raw', '-z', '--no-abbrev', '--no-renames', '--ignore-submodules=all'];
  const output = await ownGit(tree, ['diff', ...options, tree.commit, '--']);
  const changes: Change[] = [];
  for (const [, before, after, id = '', name = ''] of output.matchAll(
    /:(\d+) (\d+) (\w+) [^\0]*\0([^\0]*)\0/g,
  )) {
    const path = tree.prefix + name;
    // A file that was committed against its attributes (CRLF under `text`) always looks changed to git.
    const sameBytes = await holdsBlob(join(tree.dir, path), id);
    if (sameBytes && before === after) continue;
    changes.push({ path, onlyMadeExecutable: sameBytes && before === '100644' && after === '100755' });
  }
  return changes;
}

async function holdsBlob(path: string, id: string): Promise<boolean> {
  const isFile = (await lstat(path).catch(() => null))?.isFile();
  const bytes = isFile && (await readFile(path).catch(() => null));
  if (!bytes) return false;
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

async function headOf({ dir, prefix, env }: TreePlace): Promise<string> {
  const place = { cwd: dir, env: { ...env, GIT_DIR: join(dir, prefix, '.git') } };
  const { stdout } = await gitAsync(place, ['rev-parse', '--quiet', '--verify', 'HEAD'], {
    allowExit: [1, 128],
  });
  return stdout.toString().trim();
}
