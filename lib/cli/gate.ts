import { describeEvidence } from '../decision/summary.ts';
import { judgeAll, type Judgement } from '../landing/judge.ts';
import type { LandingRequest } from '../landing/load.ts';
import { unique } from '../model/collections.ts';
import { inProgressNow } from '../queue/activity.ts';
import { hasDamage } from '../queue/wanted.ts';
import type { Repository } from '../system/repository.ts';
import { printable } from '../system/text.ts';
import { commitTitle, decisionLines, verdictWords } from './render/decision.ts';
import { stderr } from './terminal.ts';

export type GatedAction = 'push' | 'merge';

export const isAllowed = (judgements: Judgement[]): boolean =>
  judgements.every(({ decision }) => decision.outcome === 'allow');

/**
 * Judges what a push or merge would land, and queues the evidence that is missing.
 * A push waits for it, up to `push_wait` or `maxWaitMs`; a merge never does, and concerns only protected branches.
 */
export async function applyGate(
  repository: Repository,
  action: GatedAction,
  requests: LandingRequest[],
  maxWaitMs = Infinity,
): Promise<Judgement[]> {
  if (requests.length === 0) return [];
  const rejudge = (): Promise<Judgement[]> =>
    judgeAll(repository, requests, {
      protectedOnly: action === 'merge',
      inProgress: inProgressNow(repository),
    });
  const judgements = await rejudge();
  if (isAllowed(judgements)) return judgements;

  const isRefused = (all: Judgement[]): boolean =>
    all.some(({ decision }) => decision.outcome === 'bad' || decision.outcome === 'bad_policy');
  const isDamaged = judgements.some(({ decision }) => hasDamage(decision));
  const pushWaitMs = Math.max(...judgements.map(({ landing }) => landing.policy.policy?.pushWaitMs ?? 0));
  const timeoutMs =
    action === 'merge' || isDamaged || isRefused(judgements) ? 0 : Math.min(pushWaitMs, maxWaitMs);
  const { awaitEvidence } = await import('./await-evidence.ts');
  const isSettled = (all: Judgement[]): boolean => isAllowed(all) || isRefused(all);
  const awaited = await awaitEvidence(repository, judgements, {
    trigger: 'request',
    timeoutMs,
    rejudge,
    isSettled,
  });
  // The worker is already setting damaged records aside, but the user has to hear of them.
  return isDamaged ? judgements : awaited;
}

/** The refusal, or the evidence of each commit that goes through, which a pipe gets on one line. */
export function gateLines(
  repository: Repository,
  action: GatedAction,
  judgements: Judgement[],
  colors = stderr.colors,
): string[] {
  const shown = isAllowed(judgements)
    ? judgements.filter(({ landing }) => landing.free !== 'trusted')
    : judgements.filter(({ decision }) => decision.outcome !== 'allow');
  const paragraphs = shown.map((judgement) => {
    const { landing, decision } = judgement;
    const verdict = `${commitTitle(judgement, colors)} ${verdictWords(decision.outcome, colors)}.`;
    const lines = decisionLines(repository, decision, colors, stderr.columns);
    if (decision.outcome === 'allow') {
      if (Number.isFinite(stderr.columns)) return [`tegate: ${verdict}`, ...lines];
      const labels = decision.labels.map((label) => `  ${colors.yellow('!')} ${printable(label)}`);
      return [`tegate: ${verdict} ${printable(describeEvidence(decision).join(' '))}`.trimEnd(), ...labels];
    }
    const refusal = `refused the ${action} ${action === 'push' ? 'to' : 'into'} ${printable(landing.into ?? '')}`;
    return [`tegate: ${colors.red(refusal)}: ${verdict}`, ...lines];
  });
  // A release pushes one commit as a branch and as a tag.
  return unique(paragraphs.map((lines) => lines.join('\n'))).flatMap((text) => text.split('\n'));
}
