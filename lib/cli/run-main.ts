import { gateCommand } from '../model/wording.ts';
import { GateError, hasCode, messageOf } from '../system/errors.ts';
import { openRepository, type Repository } from '../system/repository.ts';
import { printable, printableLines } from '../system/text.ts';
import { EXIT, type ExitCode } from './exit-codes.ts';
import { pasteable } from './invocation.ts';
import { printJson, stderr } from './terminal.ts';

/** Runs an entry point. Whatever goes wrong ends as one message, a next step and an exit code other than 0. */
export function runMain(main: () => Promise<number>): void {
  // If the event loop empties before `main` has answered, that is no allow.
  process.exitCode = EXIT.noAnswer;
  process.on('uncaughtException', (error) =>
    process.exit(hasCode(error, 'EPIPE') ? process.exitCode : report(error)),
  );
  main().then(
    (code) => (process.exitCode = code),
    (error: unknown) => (process.exitCode = report(error)),
  );
}

function report(error: unknown): ExitCode {
  const { kind, message, next } = asGateError(error);
  const { red, bold } = stderr.colors;
  stderr.print(
    `${red('tegate:')} ${printableLines(message)}`,
    `${bold('Next:')} ${printable(pasteable(next, repositoryForAdvice()))}`,
  );
  if (process.env.TEGATE_DEBUG && error instanceof Error) stderr.print(printableLines(error.stack ?? ''));
  if (process.argv.includes('--json'))
    printJson({ commit: null, decision: 'block', reasons: [{ code: kind, message, next }] });
  return kind === 'usage' ? EXIT.usage : EXIT.noAnswer;
}

function asGateError(error: unknown): GateError {
  if (error instanceof GateError) return error;
  if (hasCode(error, 'ENOSPC', 'EDQUOT'))
    return new GateError(
      'no_answer',
      `The disk is full: ${messageOf(error)}`,
      'free some space and try again',
    );
  return new GateError('no_answer', `Could not finish: ${messageOf(error)}`, gateCommand('doctor'));
}

/** The error being reported may be that git cannot run. */
function repositoryForAdvice(): Repository | null {
  try {
    return openRepository();
  } catch {
    return null;
  }
}
