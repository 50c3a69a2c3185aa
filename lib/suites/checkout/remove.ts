import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../system/errors.ts';

/** Removes a path, also where a test has left read-only folders in it. */
export async function remove(path: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    await rm(path, options);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    await unlockFolders(path);
    await rm(path, options);
  }
}

async function unlockFolders(path: string): Promise<void> {
  // The failed removal may still be at work on other branches.
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return;
  await chmod(path, 0o700).catch(() => undefined);
  for (const name of await readdir(path).catch(() => [])) await unlockFolders(join(path, name));
}
