import { rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { jobsDir, progressDir, workerLock, workerPidFile } from '../queue/layout.ts';
import { recordedWorker } from '../queue/start-worker.ts';
import { hasCode } from '../system/errors.ts';
import { LOCK_STALE_MS } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';
import { killStrays, runTagPrefix } from '../system/strays.ts';

/** Ends the worker with all that it runs, and drops its jobs. */
export async function stopWorker(repository: Repository): Promise<void> {
  const pid = recordedWorker(repository);
  const lock = `${workerLock(repository)}.lock`;
  const heartbeat = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // Without a recent heartbeat the id may be another process's by now.
  if (pid && Date.now() - heartbeat < LOCK_STALE_MS) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (!hasCode(error, 'ESRCH')) throw error;
    }
    await sleep(100);
  }
  if (pid) killStrays((tag) => tag.startsWith(runTagPrefix(pid)));
  for (const path of [jobsDir(repository), progressDir(repository), workerPidFile(repository), lock])
    rmSync(path, { recursive: true, force: true });
}
