import type { Fault } from '../../model/generated/review-state.js';
import { describeEnd, type ProcessEnd } from '../../system/process.ts';
import { printable } from '../../system/text.ts';

/** Why an engine gave no verdict. The cause reads on from the engine's name. */
export interface EngineFailure {
  fault: Fault;
  cause: string;
}

// As commander, clap and yargs word it, and as Codex does for a feature or a setting.
const UNKNOWN_FLAG =
  /unknown (option|argument|feature|configuration field)|unexpected argument|unrecognized (option|subcommand)|invalid value .* for|argument .* is invalid/i;
const NOT_LOGGED_IN =
  /\b401\b|unauthori[sz]ed|unauthenticated|not logged in|\/login|(invalid|incorrect) api key|api key not valid|set an auth method|must specify the \w+_API_KEY/i;
const QUOTA =
  /\b429\b|quota|(rate|usage|spend)[ _-]limit|hit your limit|too many requests|resource.exhausted|credit balance/i;

const MAX_QUOTE_CHARACTERS = 300;

/** These say that the engine is not set up, rather than down for now. */
export const isUnusable = ({ fault }: EngineFailure): boolean =>
  fault === 'too_old' || fault === 'not_logged_in';

/** null if the engine ended well and reported no error. */
export function diagnose(
  end: ProcessEnd,
  reported: string | null,
  stderr: string,
  isVendor: boolean,
): EngineFailure | null {
  const endedWell = end.how === 'exited' && end.exitCode === 0;
  if (endedWell && !reported) return null;
  if (end.how === 'timed_out') return { fault: 'timeout', cause: 'timed out' };
  const lastLines = stderr
    .slice(-20_000)
    .trim()
    .split('\n')
    .map((line) => line.slice(0, 1000));
  const unknownFlag = isVendor && !reported && lastLines.find((line) => UNKNOWN_FLAG.test(line));
  if (unknownFlag)
    return { fault: 'too_old', cause: `is too old a version for a read-only review${quote(unknownFlag)}` };
  const words =
    reported ??
    lastLines
      .filter((line) => !/^\s+at |^\S+ +INFO /.test(line))
      .slice(-3)
      .join(' ');
  if (QUOTA.test(words)) return { fault: 'quota', cause: `is out of quota or rate-limited${quote(words)}` };
  if (isVendor && NOT_LOGGED_IN.test(words))
    return { fault: 'not_logged_in', cause: `is not logged in${quote(words)}` };
  return { fault: 'outage', cause: `${reported ? 'failed' : describeEnd(end)}${quote(words)}` };
}

function quote(words: string): string {
  const text = printable(words.trim().slice(0, MAX_QUOTE_CHARACTERS));
  return text ? ` (${text}${words.trim().length > MAX_QUOTE_CHARACTERS ? '…' : ''})` : '';
}
