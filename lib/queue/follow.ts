import type { ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { recordsDir } from '../evidence/layout.ts';
import { GateError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { gateCommand } from '../model/wording.ts';
import { hasWork, lastHeartbeat, queuedCommits } from './activity.ts';
import { enqueueJob, ownExports } from './enqueue.ts';
import type { Job } from './jobs.ts';
import { workerLog } from './layout.ts';
import { startWorker } from './start-worker.ts';

const POLL_MS = 25;
const MAX_WORKER_DEATHS = 3;
/** A living worker refreshes its lock every second. */
const SILENT_WORKER_MS = 2500;

/** Queues a commit's evidence on behalf of this process. */
export function requestEvidence(
  repository: Repository,
  ask: Pick<Job, 'commit' | 'trigger' | 'into' | 'only'>,
): void {
  const asker = { worktree: repository.worktree, path: process.env.PATH ?? '', waiter: process.pid };
  enqueueJob(repository, {
    ...ask,
    ...asker,
    exports: ownExports(),
    branch: branchAt(repository, ask.commit),
    queuedAt: Date.now(),
  });
}

/** A branch whose tip is the commit, the current one first. */
export function branchAt(repository: Repository, commit: string): string | null {
  const format = '--format=%(HEAD)%(refname:lstrip=2)';
  const branches = splitLines(git(repository, ['for-each-ref', format, '--points-at', commit, 'refs/heads']));
  return (branches.find((line) => line.startsWith('*')) ?? branches[0])?.slice(1) ?? null;
}

interface Following {
  commits: string[];
  timeoutMs: number;
  /** Called often, and told whether the commits' records have changed. Returning true stops the wait. */
  onTick: (hasNewRecords: boolean) => Promise<boolean>;
}

/** Waits until nothing is queued for the commits, and keeps a worker alive meanwhile. */
export async function followQueue(
  repository: Repository,
  { commits, timeoutMs, onTick }: Following,
): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  const stamp = (): string => commits.map((commit) => modifiedAt(recordsDir(repository, commit))).join();
  const keepWorkerAlive = workerKeeper(repository);
  for (let seen = stamp(); ; await sleep(POLL_MS)) {
    const queued = queuedCommits(repository);
    if (!commits.some((commit) => queued.has(commit))) return;
    keepWorkerAlive();
    const latest = stamp();
    if (Date.now() >= deadline || (await onTick(latest !== seen))) return;
    seen = latest;
  }
}

/** Starts a worker if a killed one may have left work, children or its lock behind. */
export function reviveWorker(repository: Repository): void {
  if (hasWork(repository) || lastHeartbeat(repository) !== undefined) startWorker(repository);
}

const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function workerKeeper(repository: Repository): () => void {
  let own: ChildProcess | undefined;
  let failures = 0;
  return () => {
    if (own && own.exitCode === null && own.signalCode === null) return;
    if (Date.now() - (lastHeartbeat(repository) ?? 0) < SILENT_WORKER_MS) return;
    if (own && own.exitCode !== 0 && (failures += 1) >= MAX_WORKER_DEATHS) {
      const cause = splitLines(readIfPresent(workerLog(repository))?.toString() ?? '').findLast((line) =>
        /^\S/.test(line),
      );
      const message = `The worker keeps stopping before it is done${cause ? `: ${cause}` : ''} (log: ${workerLog(repository)})`;
      throw new GateError('no_answer', message, gateCommand('doctor'));
    }
    own = startWorker(repository);
  };
}
