import { rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makePrivateDir } from '../system/files.ts';
import { tryLock } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';
import { cleanUpAfter } from '../system/strays.ts';
import { hasWork, lastHeartbeat } from './activity.ts';
import { progressDir, workerLock, workerPidFile } from './layout.ts';
import { recordedWorker } from './start-worker.ts';

export interface WorkerEvents {
  /** A fault that could not be stored with a commit. */
  onError: (error: unknown) => void;
  /** Another worker has taken over, so this one has to stop at once. */
  onLockLost: () => void;
}

/** Drains the queue and returns; false if work had to be left for a later worker. */
export async function runWorker(repository: Repository, events: WorkerEvents): Promise<boolean> {
  makePrivateDir(dirname(workerLock(repository)));
  let firstHeartbeat: number | undefined;
  // A ticket may arrive while the lock is being released, so the queue is read again afterwards.
  while (hasWork(repository) || lastHeartbeat(repository) !== undefined) {
    const release = await tryLock(workerLock(repository), events.onLockLost);
    if (release) {
      if (!(await drainAsHolder(repository, events).finally(release))) return false;
      // Deleting a checkout takes seconds, so the lock is not held for it.
      if (!hasWork(repository)) await (await import('../suites/checkout/prune.ts')).pruneCheckouts();
      firstHeartbeat = undefined;
      continue;
    }
    // A living holder refreshes its lock, and will see this work. A killed one's lock goes stale.
    const heartbeat = lastHeartbeat(repository);
    if (heartbeat !== undefined && heartbeat !== (firstHeartbeat ??= heartbeat)) return true;
    await sleep(100);
  }
  return true;
}

async function drainAsHolder(repository: Repository, events: WorkerEvents): Promise<boolean> {
  const killed = recordedWorker(repository);
  if (killed) cleanUpAfter(killed);
  rmSync(progressDir(repository), { recursive: true, force: true });
  try {
    writeFileSync(workerPidFile(repository), `${process.pid}\n`);
    const { drainQueue } = await import('./scheduler.ts');
    const isDrained = await drainQueue(repository, events.onError);
    await import('./tidy.ts').then(({ tidy }) => tidy(repository)).catch(events.onError);
    return isDrained;
  } finally {
    rmSync(workerPidFile(repository), { force: true });
  }
}
