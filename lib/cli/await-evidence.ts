import type { Judgement } from '../landing/judge.ts';
import { unique } from '../model/collections.ts';
import { followQueue, requestEvidence, reviveWorker } from '../queue/follow.ts';
import type { Job } from '../queue/jobs.ts';
import { wantsWork } from '../queue/wanted.ts';
import type { Repository } from '../system/repository.ts';
import { ProgressLine } from './render/progress.ts';

interface Awaiting extends Pick<Job, 'trigger' | 'only'> {
  timeoutMs: number;
  rejudge: () => Promise<Judgement[]>;
  /** Ends the wait before the worker is done. */
  isSettled?: (judgements: Judgement[]) => boolean;
}

/** Queues what the commits lack, follows it with progress, and judges them again. */
export async function awaitEvidence(
  repository: Repository,
  judgements: Judgement[],
  awaiting: Awaiting,
): Promise<Judgement[]> {
  const { trigger, only, timeoutMs, rejudge, isSettled } = awaiting;
  const lacking = judgements.filter(({ decision }) => decision.outcome !== 'allow');
  const asked = lacking.filter((judgement) => wantsWork(judgement, { trigger, only }));
  for (const { landing } of asked) {
    requestEvidence(repository, {
      commit: landing.commit,
      into: landing.policy.destination ?? undefined,
      trigger,
      only,
    });
  }
  const followed = lacking.filter(
    (judgement) => asked.includes(judgement) || judgement.landing.inProgress.tests,
  );
  if (followed.length === 0) {
    reviveWorker(repository);
    return judgements;
  }

  const commits = unique(followed.map(({ landing }) => landing.commit));
  const progress = new ProgressLine(repository, commits);
  const onTick = async (hasNewRecords: boolean): Promise<boolean> => {
    progress.update();
    return hasNewRecords && isSettled !== undefined && isSettled(await rejudge());
  };
  await followQueue(repository, { commits, timeoutMs, onTick }).finally(() => progress.clear());
  return rejudge();
}
