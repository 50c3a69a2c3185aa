import { statSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheDir } from '../system/cache-dir.ts';
import { listIfPresent, makePrivateDir } from '../system/files.ts';
import { tryLock } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';
import { Export } from './export.ts';

/** The folders of one running review. They are kept for the next. */
export interface Workspace {
  /** The commit under review. */
  snapshot: Export;
  /** Where a command engine runs. */
  trustedSide: Export;
  /** For an engine's own files. */
  scratch: string;
}

// What an engine would load as instructions or settings, or would let hide files from its search.
const ENGINE_CONFIGURATION = [
  ...['.agents', '.claude', '.codex', '.gemini'].flatMap((name) => [name, `**/${name}/**`]),
  ...['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md'],
  ...['.mcp.json', '/.env', '.geminiignore', '.ignore', '.rgignore'],
];

const SPARE_LIFETIME_MS = 60 * 60 * 1000;

/** Lends the first workspace that is free. That of a killed worker is free again once its lock is stale. */
export async function withWorkspace<T>(
  repository: Repository,
  signal: AbortSignal,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const root = makePrivateDir(join(cacheDir(repository), 'review'));
  for (let number = 0; ; number++) {
    const folder = join(root, String(number));
    const release = await lock(folder);
    if (!release) continue;
    const sweeping = removeSpares(root).catch(() => undefined);
    try {
      utimesSync(makePrivateDir(folder), new Date(), new Date());
      return await use({
        snapshot: new Export(
          repository,
          join(folder, 'snapshot'),
          { symlinks: false, leaveOut: ENGINE_CONFIGURATION },
          signal,
        ),
        trustedSide: new Export(
          repository,
          join(folder, 'trusted'),
          { symlinks: true, leaveOut: [] },
          signal,
        ),
        scratch: join(folder, 'scratch'),
      });
    } finally {
      await sweeping;
      await release();
    }
  }
}

/** Removes the workspaces that only an earlier burst of reviews needed. */
async function removeSpares(root: string): Promise<void> {
  for (const name of listIfPresent(root).filter((entry) => /^[1-9]\d*$/.test(entry))) {
    const folder = join(root, name);
    const release = Date.now() - statSync(folder).mtimeMs > SPARE_LIFETIME_MS && (await lock(folder));
    if (release) await rm(folder, { recursive: true, force: true }).finally(release);
  }
}

const foldersInUse = new Set<string>();

/** A lock goes stale while the machine sleeps, so this process also remembers which ones it holds. */
async function lock(folder: string): Promise<(() => Promise<void>) | null> {
  if (foldersInUse.has(folder)) return null;
  const release = await tryLock(folder, () => undefined);
  if (!release) return null;
  foldersInUse.add(folder);
  return async () => {
    await release().catch(() => undefined);
    foldersInUse.delete(folder);
  };
}
