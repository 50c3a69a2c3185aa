import type { Reason } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import { POLICY_FILE } from '../model/policy.ts';
import { commandFor, gateCommand, plural, shortId } from '../model/wording.ts';

/** A command about this landing. */
export const stepFor = ({ commit, policy }: Landing, verb: string, ...options: string[]): string =>
  commandFor(verb, commit, policy.destination, ...options);

export const approveStep = (landing: Landing): string => stepFor(landing, 'approve', '--reason "<why>"');

/** What comes out the same however often the commit is run. */
const LASTING = ['no_events', 'unsupported_runner', 'run_void'];
const POLICY_MAY_MEND = [
  ...LASTING,
  'command_not_found',
  'timeout',
  'report_unreadable',
  'setup_failed',
  'review_no_engine',
];

/** The way on from an attempt that gave no answer, where that is not simply another attempt. */
export function remedyFor(landing: Landing, code: string): string | undefined {
  const { edit } = landing.policy;
  if (landing.hasUncommittedEdit && POLICY_MAY_MEND.includes(code))
    return `git add :/${POLICY_FILE} && git commit -m "Edit ${POLICY_FILE}" :/${POLICY_FILE}`;
  if (edit && !edit.approval && POLICY_MAY_MEND.includes(code))
    return `a person runs ${approveStep(landing)}, which puts this commit's edit of ${POLICY_FILE} in force`;
  return LASTING.includes(code)
    ? `change the suite in ${POLICY_FILE} or what it runs, try it with ${gateCommand('doctor --suites')}, and commit`
    : undefined;
}

/** The reason for evidence that nobody has tried to make yet. `what` is a sentence without its full stop. */
export function missingEvidence(landing: Landing, half: 'tests' | 'review', what: string): Reason {
  const common = { blame: 'no_answer', half } as const;
  // A job for a stranger's commit is queued too, and then dropped.
  if (landing.inProgress[half] && landing.foreign.length === 0) {
    return {
      ...common,
      code: `${half}_pending`,
      message: `${what}: it is queued or running.`,
      next: stepFor(landing, 'wait'),
    };
  }
  const [foreign] = landing.foreign;
  const caution = foreign
    ? ` Nothing starts by itself, since ${plural(landing.foreign.length, 'commit')} came from elsewhere (${shortId(foreign)}); run executes that code here.`
    : '';
  return { ...common, code: `${half}_missing`, message: `${what}.${caution}`, next: stepFor(landing, 'run') };
}
