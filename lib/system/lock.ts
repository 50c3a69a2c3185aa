import lockfile from 'proper-lockfile';
import { hasCode } from './errors.ts';

/** How long the lock of a killed holder stays in the way. */
export const LOCK_STALE_MS = 5000;

/** Takes the lock named by `path` and returns its release, or null if it is held. */
export async function tryLock(path: string, onLost: () => void): Promise<(() => Promise<void>) | null> {
  try {
    return await lockfile.lock(path, {
      realpath: false,
      stale: LOCK_STALE_MS,
      update: 1000,
      onCompromised: onLost,
    });
  } catch (error) {
    if (hasCode(error, 'ELOCKED')) return null;
    throw error;
  }
}
