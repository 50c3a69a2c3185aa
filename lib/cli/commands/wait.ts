import { durationMs } from '../../model/duration.ts';
import { gateCommand } from '../../model/wording.ts';
import { GateError } from '../../system/errors.ts';
import { awaitEvidence } from '../await-evidence.ts';
import type { ExitCode } from '../exit-codes.ts';
import { isAllowed } from '../gate.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';

export async function wait(
  revision: string,
  options: SubjectOptions & { timeout: string },
): Promise<ExitCode> {
  const timeoutMs = durationMs(options.timeout);
  if (timeoutMs === null) {
    throw new GateError(
      'usage',
      `"${options.timeout}" is not a duration, such as 90s or 10m.`,
      gateCommand('wait --timeout 10m'),
    );
  }
  const { repository, judge } = openSubject(revision, options);
  const first = await judge();
  const rejudge = async (): Promise<[typeof first]> => [await judge()];
  const [last = first] = await awaitEvidence(repository, [first], {
    trigger: 'request',
    timeoutMs,
    rejudge,
    isSettled: isAllowed,
  });
  return reportDecision(repository, last, options);
}
