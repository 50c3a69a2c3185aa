import type { Reason } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import { commandFor, plural, shortId } from '../model/wording.ts';

/** A command about this landing. */
export const stepFor = ({ commit, policy }: Landing, verb: string, ...options: string[]): string =>
  commandFor(verb, commit, policy.destination, ...options);

/** The reason for evidence that nobody has tried to make yet. `what` is a sentence without its full stop. */
export function missingEvidence(landing: Landing, half: 'tests' | 'review', what: string): Reason {
  const common = { blame: 'no_answer', half } as const;
  if (landing.inProgress[half]) {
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
