import { judge, type Judgement } from '../../../landing/judge.ts';
import { AGENT_HOOK_WAIT_MS } from '../../../model/agents.ts';
import { endTurn, noteHandedBack, queueAgentCommits, wasHandedBack } from '../../../queue/agent-turns.ts';
import { followQueue } from '../../../queue/follow.ts';
import { gitOrNull } from '../../../system/git.ts';
import { EXIT, type ExitCode } from '../../exit-codes.ts';
import { commitTitle, decisionLines } from '../../render/decision.ts';
import { printJson, stdout } from '../../terminal.ts';
import type { AgentEvent } from './event.ts';

/** Waits for HEAD's evidence as a push would, and hands back, once, what is wrong with the change. */
export async function beforeStop(event: AgentEvent): Promise<ExitCode> {
  const { repository } = event;
  queueAgentCommits(repository, event);
  endTurn(repository, event);
  const commit = gitOrNull(repository, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  if (!commit || event.isContinuing || wasHandedBack(repository, event, commit)) return EXIT.done;

  const rejudge = (): Promise<Judgement> => judge(repository, { commit });
  let judgement = await rejudge();
  if (judgement.decision.outcome !== 'allow') {
    const timeoutMs = Math.min(judgement.landing.policy.policy?.pushWaitMs ?? 0, AGENT_HOOK_WAIT_MS);
    // An open omission is known before the review ends, whose findings belong in the same answer.
    await followQueue(repository, { commits: [commit], timeoutMs, onTick: () => Promise.resolve(false) });
    judgement = await rejudge();
  }

  // An agent that is told of missing evidence tries to fix it in the code.
  const reasons = judgement.decision.reasons.filter(({ blame }) => blame === 'bad');
  if (reasons.length === 0) return EXIT.done;
  noteHandedBack(repository, event, commit);
  const reason = [
    `tegate: ${commitTitle(judgement, stdout.colors)} cannot be pushed or merged as it is.`,
    ...decisionLines(repository, { ...judgement.decision, reasons }, stdout.colors),
    'Fix this and commit again. If a finding is wrong, say why in the commit message. Approvals and waivers are for a person: tell the user.',
  ];
  printJson({ decision: 'block', reason: reason.join('\n') });
  return EXIT.done;
}
