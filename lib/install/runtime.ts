import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { recordedWorker } from '../queue/start-worker.ts';
import { digest } from '../system/digest.ts';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import { splitLines } from '../system/git.ts';
import { packageFile } from '../system/package-files.ts';
import type { Repository } from '../system/repository.ts';
import { launcherFile, nodePathFile, runtimeDir } from './layout.ts';
import { putFile } from './put-file.ts';

const FOLDERS = ['schemas', 'templates', 'dist', 'hooks'];
/** Node 20's `node --test` searches `.git` too, and would run the demo's tests among the project's. */
const LEFT_OUT = join('templates', 'demo');
const DIGESTS = 'digests.txt';

/** A chunk is named by its content, so two versions' chunks can lie side by side. */
const isChunk = (file: string): boolean => /-[A-Z0-9]{8}\.cjs$/.test(file);

/**
 * Copies this package to where no checkout, clean or npx cache can remove it. Files are replaced one by one,
 * chunks before the entry points that load them, so the copy works at every moment.
 */
export function installRuntime(repository: Repository): void {
  chmodSync(makePrivateDir(repository.gateDir), 0o700);
  if (!isRunningFromCopy(repository)) copyPackage(repository);
  putFile(nodePathFile(repository), `${process.execPath}\n`);
  putFile(launcherFile(repository), readFileSync(packageFile('templates/launcher.sh')), { executable: true });
}

function copyPackage(repository: Repository): void {
  const target = runtimeDir(repository);
  const contents = contentsOf(packageFile());
  const earlier = new Set(filesOf(target));
  const files = [...contents.keys()];
  for (const folder of new Set(files.map(dirname))) mkdirSync(join(target, folder), { recursive: true });
  for (const [file, content] of [...contents].sort(([a], [b]) => Number(isChunk(b)) - Number(isChunk(a)))) {
    const executable = content.toString('latin1', 0, 2) === '#!';
    // Nothing is reading a file that was not there.
    if (earlier.has(file)) putFile(join(target, file), content, { executable });
    else writeFileSync(join(target, file), content, { mode: executable ? 0o755 : 0o644 });
  }
  putFile(join(target, DIGESTS), digestsOf(contents));

  // A running worker may still load the chunks of the version that it started with.
  if (recordedWorker(repository)) return;
  for (const file of earlier) if (!contents.has(file)) rmSync(join(target, file));
}

/** Whether this process runs the installed copy, which cannot mend itself. */
export const isRunningFromCopy = (repository: Repository): boolean =>
  packageFile() === runtimeDir(repository);

/** The files of the installed copy that differ from this package's or, from inside the copy, from what was copied. */
export function outdatedRuntimeFiles(repository: Repository): string[] {
  const target = runtimeDir(repository);
  const expected = isRunningFromCopy(repository)
    ? (readIfPresent(join(target, DIGESTS))?.toString() ?? '')
    : digestsOf(contentsOf(packageFile()));
  const found = new Set(splitLines(digestsOf(contentsOf(target))));
  return splitLines(expected)
    .filter((line) => !found.has(line))
    .map((line) => line.slice(line.indexOf(' ') + 1));
}

const contentsOf = (root: string): Map<string, Buffer> =>
  new Map(filesOf(root).map((file) => [file, readIfPresent(join(root, file)) ?? Buffer.alloc(0)]));

const digestsOf = (contents: Map<string, Buffer>): string =>
  [...contents].map(([file, content]) => `${digest(content)} ${file}\n`).join('');

export function removeRuntime(repository: Repository): void {
  for (const path of [runtimeDir(repository), nodePathFile(repository), join(launcherFile(repository), '..')])
    rmSync(path, { recursive: true, force: true });
}

function filesOf(root: string): string[] {
  const entries = FOLDERS.map((folder) => join(root, folder))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }));
  const files = entries.filter(
    (entry) => entry.isFile() && !entry.parentPath.startsWith(join(root, LEFT_OUT)),
  );
  return [...files.map(({ parentPath, name }) => relative(root, join(parentPath, name))), 'package.json'];
}
