import { appendFileSync, rmSync } from 'node:fs';
import { logFile, logsDir } from '../../evidence/layout.ts';
import type { Problem } from '../../model/records.ts';
import { makePrivateDir } from '../../system/files.ts';
import { describeEnd, runProcess } from '../../system/process.ts';
import type { CheckoutRequest } from '../contract.ts';

type Step = 'setup' | 'build';

const STEP_TIMEOUT_MS = 60 * 60 * 1000;
const COMMAND_NOT_FOUND = 127;

export function clearLogs({ repository, commit }: CheckoutRequest): void {
  for (const step of ['setup', 'build'] as const) rmSync(logFile(repository, commit, step), { force: true });
}

/** Adds a line to a step's log, and returns where that is. */
export function logLine({ repository, commit }: CheckoutRequest, step: Step, line: string): string {
  const log = logFile(repository, commit, step);
  makePrivateDir(logsDir(repository, commit));
  appendFileSync(log, `${line}\n`, { mode: 0o600 });
  return log;
}

export async function runStep(
  request: CheckoutRequest,
  step: Step,
  command: string,
  dir: string,
): Promise<Problem | null> {
  const { env, signal } = request;
  request.onProgress(`${step}: ${command}`);
  const log = logLine(request, step, `$ ${command}`);
  const end = await runProcess({
    command,
    cwd: dir,
    env,
    stdoutFile: log,
    timeoutMs: STEP_TIMEOUT_MS,
    signal,
  });
  if (end.how === 'exited' && end.exitCode === 0) return null;
  const missingProgram = end.how === 'exited' && end.exitCode === COMMAND_NOT_FOUND;
  const cause = `${describeEnd(end)}${missingProgram ? ' (a program was not found)' : ''}`;
  return {
    code: `${step}_failed`,
    // A build that was killed, or whose program is not installed, says nothing about the change.
    outcome: step === 'build' && end.how === 'exited' && !missingProgram ? 'bad' : 'no_answer',
    message: `The ${step} (${command}) ${cause}. Its log is ${log}`,
  };
}
