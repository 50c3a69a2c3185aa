import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { INHERITABLE_KINDS } from '../decision/omissions.ts';
import { isPass } from '../decision/receipts.ts';
import { logFile } from '../evidence/layout.ts';
import type { Omission } from '../model/decision.ts';
import type { Policy } from '../model/policy.ts';
import { hasWork } from '../queue/activity.ts';
import { workerLock } from '../queue/layout.ts';
import { startWorker } from '../queue/start-worker.ts';
import { markRunElsewhere } from '../suites/compare.ts';
import { runAtCommit, type SuiteResult } from '../suites/run-at-commit.ts';
import { withoutGitHookVariables } from '../system/environment.ts';
import { makePrivateDir } from '../system/files.ts';
import { resolveCommit } from '../system/git-objects.ts';
import { git } from '../system/git.ts';
import { tryLock } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';

export interface TrialResult extends SuiteResult {
  log: string;
}

/** Runs a policy's suites at HEAD as the gate would, and records nothing. */
export async function runTrial(
  repository: Repository,
  policy: Policy,
  onProgress: (text: string) => void,
): Promise<TrialResult[]> {
  const commit = resolveCommit(repository, 'HEAD');
  const abort = new AbortController();
  // The kept checkout has one user at a time.
  makePrivateDir(join(workerLock(repository), '..'));
  let release;
  while (!(release = await tryLock(workerLock(repository), () => abort.abort()))) {
    onProgress('waiting for the worker to finish');
    await sleep(200);
  }
  // Its logs must not replace those that the commit's receipts refer to, and last until the next trial.
  const apart = { ...repository, gateDir: join(repository.gateDir, 'trial') };
  const results: TrialResult[] = [];
  try {
    rmSync(apart.gateDir, { recursive: true, force: true });
    const run = runAtCommit({
      repository: apart,
      commit,
      tree: git(repository, ['rev-parse', `${commit}^{tree}`]),
      base: commit,
      policy,
      suites: policy.suites,
      worktree: repository.worktree,
      env: withoutGitHookVariables(process.env),
      signal: abort.signal,
      onProgress,
    });
    for await (const result of run)
      results.push({ ...result, log: logFile(apart, commit, { suite: result.suite.name }) });
    return results;
  } finally {
    await release();
    if (hasWork(repository)) startWorker(repository);
  }
}

/** What passing suites leave out on every run, and nothing but a person or the policy would approve. */
export function standingOmissions(results: TrialResult[]): Omission[] {
  const passes = results.filter(({ receipt }) => isPass(receipt));
  return passes.flatMap(({ suite, receipt }) => {
    const others = passes.filter((other) => other.suite !== suite);
    const inventories = new Map(others.map((other) => [other.suite.name, other.inventory ?? []]));
    return markRunElsewhere(receipt.omissions, inventories)
      .filter(
        ({ kind, passedIn }) => !passedIn && kind !== 'passed_on_retry' && !INHERITABLE_KINDS.includes(kind),
      )
      .map((group) => ({ ...group, suite: suite.name, approvedBy: null }));
  });
}
