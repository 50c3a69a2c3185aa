import { countOmitted } from '../../decision/omissions.ts';
import { faultsOf } from '../../decision/receipts.ts';
import { describeReceipt } from '../../decision/summary.ts';
import { describeOmission } from '../../decision/test-reasons.ts';
import { runTrial, standingOmissions, type TrialResult } from '../../install/trial.ts';
import { POLICY_FILE, type Policy } from '../../model/policy.ts';
import { firstFew, gateCommand, plural } from '../../model/wording.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { clip } from '../render/decision.ts';
import { stderr } from '../terminal.ts';
import { note, ok, problem, type Row } from './rows.ts';

const TOPIC = 'Trial';
const CLEAR_LINE = '\r\x1b[2K';

/** Runs the suites with progress, and words the results. */
export async function trySuites(
  repository: Repository,
  policy: Policy,
): Promise<{ rows: Row[]; results: TrialResult[] }> {
  const results = await runTrial(repository, policy, progress()).finally(() => {
    if (stderr.isTerminal) process.stderr.write(CLEAR_LINE);
  });
  const omissions = standingOmissions(results);
  const omitted = note(
    TOPIC,
    `${plural(countOmitted(omissions), 'omission')}, which the policy or a person has to allow`,
  );
  const rows = [
    ...results.flatMap(resultRows),
    ...(omissions.length > 0 ? [{ ...omitted, details: firstFew(omissions.map(describeOmission), 5) }] : []),
    note(TOPIC, `This is no evidence: it only tried the working ${POLICY_FILE} on the last commit.`),
  ];
  return { rows, results };
}

function resultRows({ receipt, log }: TrialResult): Row[] {
  const faults = faultsOf(receipt);
  if (faults.length === 0) return [ok(TOPIC, describeReceipt(receipt) ?? `${receipt.suite} passed`)];
  const next = `fix the tests or ${POLICY_FILE}, then ${gateCommand('doctor --suites')}`;
  const failures = firstFew(
    receipt.failures.map(({ test }) => test),
    5,
  );
  return faults.map(({ message }, index) => ({
    ...problem(TOPIC, `${receipt.suite}: ${message}`, next),
    details: index === 0 ? [...failures, ...(receipt.logDigest ? [`log: ${log}`] : [])] : [],
  }));
}

function progress(): (text: string) => void {
  let step = '';
  return (text) => {
    const line = printable(text);
    if (stderr.isTerminal)
      process.stderr.write(
        CLEAR_LINE + stderr.colors.dim(clip(`  ${line}`, (process.stderr.columns || 80) - 1)),
      );
    else if (step !== (step = line.replace(/\d+/g, ''))) stderr.print(`tegate: ${line}`);
  };
}
