import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { readIfPresent } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';
import { dig, inFolder, strings, table } from './projects/project-files.ts';

/** The part of a Cargo project's `target` that holds compiled dependencies, which take minutes to make again. */
export const compiledCrates = (folder: string): string[] =>
  ['CACHEDIR.TAG', 'debug/.fingerprint', 'debug/build', 'debug/deps'].map((name) =>
    posix.join(folder, 'target', name),
  );

/** A command that removes the repository's own crates from there, so that no file time decides on a rebuild. */
export function cleanOwnCrates(dir: string, folder: string): string[] {
  if (!existsSync(join(dir, folder, 'target'))) return [];
  const packages = ownCrates(join(dir, folder, 'Cargo.lock')).map((name) => `--package=${shellQuote(name)}`);
  const clean = `cargo clean --quiet --offline --target-dir target ${packages.join(' ')}`;
  return [inFolder(folder, `{ ${clean} || rm -rf target; }`)];
}

/** Without any, `cargo clean` removes everything. */
function ownCrates(lockfile: string): string[] {
  try {
    const crates = Object.values(table(parse(readIfPresent(lockfile)?.toString() ?? '').package));
    return crates.filter((crate) => !dig(crate, 'source')).flatMap((crate) => strings(dig(crate, 'name')));
  } catch {
    return [];
  }
}
