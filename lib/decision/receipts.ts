import type { Suite } from '../model/policy.ts';
import type { Problem, Receipt, TestsRecord } from '../model/records.ts';

/** The receipt that speaks for a suite: made from this tree, under today's definition. */
export function currentReceipt(
  record: TestsRecord | undefined,
  suite: Suite,
  tree: string,
): Receipt | undefined {
  return record?.receipts.find(
    ({ suite: name, fingerprint }) =>
      name === suite.name && fingerprint.suiteDefinition === suite.definition && fingerprint.tree === tree,
  );
}

export function selectionReconciles({
  evidence,
  counts,
  selectionDigest,
  executionDigest,
}: Receipt): boolean {
  if (evidence === 'exit-code') return true;
  const { discovered, selected, deselected } = counts;
  const addsUp = discovered === null || selected === null || discovered === selected + (deselected ?? 0);
  return addsUp && selectionDigest === executionDigest;
}

export function executionReconciles({ evidence, counts, workerCrashes }: Receipt): boolean {
  if (evidence === 'exit-code') return workerCrashes === 0;
  const { selected, started, completed, passed, failed, skipped } = counts;
  if (completed === null || passed === null || failed === null || skipped === null) return false;
  const allEnded = [started, selected].every((count) => count === null || count === completed);
  return workerCrashes === 0 && completed > 0 && passed + failed + skipped === completed && allEnded;
}

/** Why a receipt is no pass. The numbers are checked here again, whatever the run said of itself. */
export function faultsOf(receipt: Receipt): Problem[] {
  const { counts, problems, exitCode, omissions } = receipt;
  const bad = (code: string, message: string): Problem[] => [{ code, outcome: 'bad', message }];
  if (counts.failed || receipt.failures.length > 0) {
    return [
      ...bad(
        'tests_failed',
        `${counts.failed ?? 'some'} of ${counts.selected ?? counts.completed} tests failed.`,
      ),
      ...problems,
    ];
  }
  if (problems.length > 0) return problems;
  if (exitCode !== 0) return bad('tests_failed', `the command exited with code ${exitCode}.`);
  if (counts.selected === 0 && counts.deselected)
    return bad('zero_tests', `no test ran: ${counts.deselected} discovered, and none selected.`);
  const hidesOmissions = Boolean(counts.skipped || counts.deselected) && omissions.length === 0;
  return selectionReconciles(receipt) && executionReconciles(receipt) && !hidesOmissions
    ? []
    : bad('not_reconciled', 'the counts of selected, started and completed tests do not add up.');
}

export function outcomeOf(receipt: Receipt): 'pass' | Problem['outcome'] {
  const faults = faultsOf(receipt);
  if (faults.length === 0) return 'pass';
  return faults.some(({ outcome }) => outcome === 'bad') ? 'bad' : 'no_answer';
}

export const isPass = (receipt: Receipt): boolean => outcomeOf(receipt) === 'pass';

/** The suite's command was tried, and no runner came of it. */
export const startedNoRunner = ({ runners, problems }: Receipt): boolean =>
  runners.length === 0 && ['no_events', 'command_not_found'].includes(problems[0]?.code ?? '');
