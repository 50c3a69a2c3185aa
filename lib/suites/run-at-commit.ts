import { rmSync } from 'node:fs';
import { logFile } from '../evidence/layout.ts';
import type { Policy, Suite } from '../model/policy.ts';
import type { InventoryFile, Problem, Receipt } from '../model/records.ts';
import { firstFew } from '../model/wording.ts';
import { changedTrackedFiles, prepareCheckout } from './checkout/index.ts';
import type { Checkout, CheckoutRequest } from './contract.ts';
import { runEnvironment } from './run-environment.ts';
import { runSuite } from './run-suite.ts';

export interface CommitRun extends CheckoutRequest {
  tree: string;
  /** Given to the suites as TEGATE_BASE. */
  base: string | null;
  suites: Suite[];
}

export interface SuiteResult {
  suite: Suite;
  receipt: Receipt;
  /** null if the run did not get far enough to list its tests. */
  inventory: InventoryFile[] | null;
}

/** Runs suites one after another in the kept checkout, at exactly one commit. */
export async function* runAtCommit(run: CommitRun): AsyncGenerator<SuiteResult> {
  const { repository, commit, tree, policy, signal } = run;
  const env = runEnvironment(repository, run.env, run.base);
  let checkout: Checkout | undefined;
  for (const suite of run.suites) {
    checkout ??= await prepareCheckout({ ...run, env });
    if (!checkout.ready) {
      yield { suite, receipt: unstartedReceipt(suite, tree, checkout.problem), inventory: null };
      continue;
    }
    const { dir, trackedFiles, lockfiles } = checkout;
    const log = logFile(repository, commit, { suite: suite.name });
    rmSync(log, { force: true });
    const onProgress = (text: string): void => run.onProgress(`${suite.name}: ${text}`);
    onProgress('running');
    const request = {
      suite,
      otherSuites: othersOf(policy, suite),
      dir,
      trackedFiles,
      env,
      logFile: log,
      signal,
      onProgress,
    };
    const { receipt, tools, inventory } = await runSuite(request);

    const changed = await changedTrackedFiles(dir);
    signal.throwIfAborted();
    const problems = changed.length > 0 ? [...receipt.problems, voidRun(changed)] : receipt.problems;
    if (changed.length > 0) checkout = undefined;
    const fingerprint = { tree, lockfiles, tools, suiteDefinition: suite.definition };
    // A lint or coverage check that fails after the tests leaves a good baseline for the change that mends it.
    const listsItsTests = problems.every(({ code }) => code === 'command_failed' && receipt.counts.completed);
    yield {
      suite,
      receipt: { ...receipt, problems, fingerprint },
      inventory: listsItsTests ? inventory : null,
    };
  }
}

const othersOf = (policy: Policy, suite: Suite): Suite[] =>
  policy.suites.filter(({ name }) => name !== suite.name);

const voidRun = (changed: string[]): Problem => ({
  code: 'run_void',
  outcome: 'no_answer',
  message: `the run changed tracked files (${firstFew(changed, 5).join(', ')}), so it did not test this commit. Commit what it writes, or keep it from writing there.`,
});

export function unstartedReceipt(suite: Suite, tree: string, problem: Problem): Receipt {
  const now = new Date().toISOString();
  return {
    suite: suite.name,
    command: suite.run,
    evidence: suite.runner === 'auto' ? 'probe' : suite.runner,
    runners: [],
    counts: {
      discovered: null,
      selected: null,
      deselected: null,
      started: null,
      completed: null,
      passed: null,
      failed: null,
      skipped: null,
    },
    workerCrashes: 0,
    exitCode: null,
    filters: {},
    selectionDigest: null,
    executionDigest: null,
    startedAt: now,
    finishedAt: now,
    logDigest: null,
    fingerprint: { tree, lockfiles: {}, tools: {}, suiteDefinition: suite.definition },
    problems: [problem],
    failures: [],
    omissions: [],
  };
}
