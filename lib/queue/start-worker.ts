import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { withoutGitHookVariables } from '../system/environment.ts';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import { packageFile } from '../system/package-files.ts';
import type { Repository } from '../system/repository.ts';
import { workerLog, workerPidFile } from './layout.ts';

/** The process that last took the worker's lock and has not let go of it. It may have been killed since. */
export const recordedWorker = (repository: Repository): number | null =>
  Number(readIfPresent(workerPidFile(repository))?.toString()) || null;

/** Starts a worker that outlives this process. It leaves at once if another is at work. */
export function startWorker(repository: Repository): ChildProcess {
  makePrivateDir(dirname(workerLog(repository)));
  const log = openSync(workerLog(repository), 'a', 0o600);
  // A worktree can be removed under a running worker; the common git folder cannot.
  const worker = spawn(process.execPath, [packageFile('dist/lib/worker.cjs')], {
    cwd: repository.commonDir,
    env: withoutGitHookVariables(process.env),
    detached: true,
    stdio: ['ignore', log, log],
    windowsHide: true,
  });
  closeSync(log);
  worker.unref();
  return worker;
}
