import type { Reason } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import { commandFor, shortId } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { readObjects } from '../system/git-objects.ts';
import { git, type GitPlace } from '../system/git.ts';
import { judgePublished, readPublished, type JudgingContext, type NotesTip } from './judge-published.ts';
import type { Judgement } from './judge.ts';
import type { LandingRequest } from './load.ts';
import { signersFor } from './signers.ts';

export const UNSHALLOW_STEP = 'git fetch --unshallow (for actions/checkout: fetch-depth: 0)';

/** The decision from published records alone, for `verify` and the server. It runs none of the repository's code. */
export async function verifyLanding(
  context: JudgingContext,
  request: LandingRequest,
  tips: NotesTip[],
): Promise<Judgement> {
  const { repository } = context;
  const judgement = await judgePublished(context, request, (commits) =>
    readPublished(repository, tips, commits, signersFor(context, request)),
  );
  const { landing, decision } = judgement;
  requireWholeRange(repository, judgement);
  return {
    ...judgement,
    decision: { ...decision, reasons: decision.reasons.map((reason) => asSeenFromAfar(landing, reason)) },
  };
}

export const isShallow = (place: GitPlace): boolean =>
  git(place, ['rev-parse', '--is-shallow-repository']) === 'true';

/** Git shows a commit at the cut of a shallow history as a root; only the object itself tells. */
function requireWholeRange(place: GitPlace, { landing, decision }: Judgement): void {
  const { range, base, commit } = landing;
  const roots = range.filter(({ parents }) => parents.length === 0).map(({ id }) => id);
  const isCut = [...readObjects(place, roots).values()].some(({ content }) =>
    /^tree \w+\nparent /.test(content.toString()),
  );
  // With the trusted side cut short, the tip's whole history would look new.
  const mayBeOverlong = roots.length > 0 && (!base || decision.outcome !== 'allow');
  if (isCut || (mayBeOverlong && isShallow(place))) {
    const message = `The history is shallow, and ends before ${shortId(commit)} meets the trusted side.`;
    throw new GateError('no_answer', message, UNSHALLOW_STEP);
  }
}

/**
 * From here, evidence that was never made looks the same as evidence that was never published.
 * A clone that has not fetched judges by an older base and policy, and would find nothing to do.
 */
function asSeenFromAfar({ commit, policy }: Landing, reason: Reason): Reason {
  const step = (verb: string): string => commandFor(verb, commit, policy.destination);
  const { blame, code, message, next } = reason;
  return {
    ...reason,
    log: undefined,
    message:
      code === 'tests_missing' ? message.replace(/ never started\.$/, ' has no published result.') : message,
    next:
      blame === 'no_answer'
        ? `in a clone, git fetch && ${step('run')} && ${step('publish')}`
        : `in a clone, git fetch; ${next}; then ${step('publish')}`,
  };
}
