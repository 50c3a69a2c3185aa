import { rmSync, writeFileSync } from 'node:fs';
import lockfile from 'proper-lockfile';
import { hasCode } from '../../system/errors.ts';
import { makePrivateDir } from '../../system/files.ts';
import { git } from '../../system/git.ts';
import { LOCK_STALE_MS } from '../../system/lock.ts';
import type { Repository } from '../../system/repository.ts';
import { carriersDir, isInstalled, seenGitsFile, stampFile } from '../layout.ts';
import { putFile } from '../put-file.ts';
import { needsHooksPath, spareEvents } from './choose.ts';
import { setConfigHooks } from './config-hooks.ts';
import { GATE_EVENTS } from './events.ts';
import { readHookSettings } from './git-config.ts';
import { holdsLiveDispatcher } from './hook-files.ts';
import { setFolderHooks, slotIn } from './hooks-folder.ts';
import { installHooksPath, rehouseOwnHooks, removeHooksPath } from './hooks-path.ts';
import { NO_GITS, recordedGits, withCurrentGit } from './seen-gits.ts';
import { currentStamp } from './stamp.ts';

const SWITCHED_OFF = 'the hooks had been switched off, by another tool or a move; they are on again.';
const OLDER_GIT = 'this git ignores hooks in the config, so it now has hook files too.';

/** Makes every git that was seen in this clone run the gate once for each event. Says what it mended, if anything. */
export const ensureCarriers = (repository: Repository): string | null =>
  withLock(repository, () => {
    const isFirstTime = !isInstalled(repository);
    const earlier = recordedGits(repository);
    const gits = withCurrentGit(repository, earlier);
    const settings = readHookSettings(repository);
    const folder = activeHooksDir(repository);
    const lackedFiles = !GATE_EVENTS.every((event) => holdsLiveDispatcher(slotIn(folder, event)));
    putFile(seenGitsFile(repository), `${JSON.stringify(gits)}\n`);

    rehouseOwnHooks(repository, settings);
    // The new carrier is in place before the old one goes.
    const lackedConfig = gits.newer !== null && setConfigHooks(repository, settings, GATE_EVENTS);
    if (gits.older && needsHooksPath(repository, settings)) {
      installHooksPath(repository, settings, gits);
      setFolderHooks(repository, gits, []);
    } else {
      setFolderHooks(repository, gits, gits.older ? GATE_EVENTS : spareEvents(repository, settings));
      removeHooksPath(repository, settings);
    }
    if (!gits.newer) setConfigHooks(repository, settings, []);
    writeFileSync(stampFile(repository), currentStamp(repository));

    if (isFirstTime) return null;
    if (gits.older && lackedFiles) return earlier.newer && !earlier.older ? OLDER_GIT : SWITCHED_OFF;
    return lackedConfig && earlier.newer ? SWITCHED_OFF : null;
  });

/** True if there were any. */
export const removeCarriers = (repository: Repository): boolean =>
  withLock(repository, () => {
    const settings = readHookSettings(repository);
    const hadFiles = holdsLiveDispatcher(slotIn(activeHooksDir(repository), 'pre-push'));
    rehouseOwnHooks(repository, settings);
    const hadAny = setConfigHooks(repository, settings, []) || hadFiles || isInstalled(repository);
    setFolderHooks(repository, NO_GITS, []);
    removeHooksPath(repository, settings);
    rmSync(carriersDir(repository), { recursive: true, force: true });
    return hadAny;
  });

/** The folder that git takes hook files from in this worktree. */
export const activeHooksDir = (repository: Repository): string =>
  git(repository, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);

/** Hooks in several worktrees may all start to mend at once. */
function withLock<T>(repository: Repository, work: () => T): T {
  makePrivateDir(repository.gateDir);
  const release = takeLock(carriersDir(repository));
  try {
    return work();
  } finally {
    release();
  }
}

function takeLock(path: string): () => void {
  for (;;) {
    try {
      return lockfile.lockSync(path, { realpath: false, stale: LOCK_STALE_MS });
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    }
  }
}
