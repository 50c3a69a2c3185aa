import { stepFor } from '../decision/next-steps.ts';
import { commitFiles } from '../evidence/read-records.ts';
import { withdraw, writeRecord } from '../evidence/write-records.ts';
import type { ReviewRecord } from '../model/records.ts';
import { GateError, messageOf } from '../system/errors.ts';
import type { Material } from './brief.ts';
import type { ReviewRequest } from './contract.ts';
import { commandOf } from './engines/locate.ts';
import { gatherMaterial } from './material.ts';
import { NoAnswer } from './no-answer.ts';
import { Panel } from './panel.ts';
import { countRound, pauseReason } from './pause.ts';
import { indexAccept, reuseAccepts } from './reuse.ts';
import { reviewWith, type Opinion } from './review-with.ts';
import { isRejection } from './verdict.ts';
import { withWorkspace, type Workspace } from './workspace.ts';

/** Reviews `need.base`..`landing.commit`, and stores the verdicts or why there is none. It throws when aborted. */
export async function produceReview(request: ReviewRequest): Promise<void> {
  const { repository, landing, signal } = request;
  const { commit } = landing;
  signal.throwIfAborted();
  try {
    await review(request);
    withdraw(
      repository,
      commit,
      commitFiles(repository, commit).filter(({ kind }) => kind === 'review-failure'),
    );
  } catch (error) {
    signal.throwIfAborted();
    const { code, message, next } = asNoAnswer(error);
    writeRecord(repository, {
      version: 1,
      kind: 'review-failure',
      commit,
      code,
      message,
      next,
      at: new Date().toISOString(),
    });
  }
}

async function review(request: ReviewRequest): Promise<void> {
  const { repository, policy, signal } = request;
  const panel = new Panel(request);
  if (policy.review.reuse && (await reuseAccepts(request, panel))) return;
  const earlier = earlierAccepts(request);
  const accepted = earlier.map(({ reviewer }) => reviewer);
  if (panel.next(accepted) !== null) {
    throwIfPaused(request);
    await withWorkspace(repository, signal, (workspace) => consult(request, workspace, panel, accepted));
  }
  // Two builders' ACCEPTs count only if both say that no other engine was usable, so an older one is brought up to date.
  for (const record of earlier) {
    if (record.usable.some((name) => !panel.usable.includes(name)))
      writeRecord(repository, { ...record, usable: panel.usable });
  }
}

/** Asks engines until enough have accepted or one has rejected. */
async function consult(
  request: ReviewRequest,
  workspace: Workspace,
  panel: Panel,
  accepted: string[],
): Promise<void> {
  const { repository, policy, branch, signal } = request;
  let material: Material | undefined;
  for (let name = panel.next(accepted); name !== null; name = panel.next(accepted)) {
    const isFirst = !material;
    material = await prepare(name, request, workspace, material);
    // Other reviews may have used up the day's allowance meanwhile.
    if (isFirst) throwIfPaused(request);
    const opinion = await reviewWith(name, request, workspace, material);
    signal.throwIfAborted();
    if ('fault' in opinion) {
      panel.failed(name, opinion);
      continue;
    }
    const record = recordOf(request, name, opinion, panel.usable);
    writeRecord(repository, record);
    panel.answered(name);
    if (isRejection(record)) return countRound(repository, branch, record);
    if (policy.review.reuse) await indexAccept(request, record);
    accepted.push(name);
    if (panel.next(accepted) === null) countRound(repository, branch, record);
  }
}

/** Brings the folders that an engine needs up to date, side by side. */
async function prepare(
  name: string,
  request: ReviewRequest,
  { snapshot, trustedSide }: Workspace,
  gathered?: Material,
): Promise<Material> {
  const { commit, policy } = request.landing;
  const reviewerCommit = commandOf(name, request.policy) === null ? null : policy.reviewerCommit;
  const steps = [
    snapshot.update(commit).then(() => gathered ?? gatherMaterial(request, snapshot)),
    reviewerCommit === null ? Promise.resolve() : trustedSide.update(reviewerCommit),
  ] as const;
  // Neither may still be writing when the workspace is handed on.
  await Promise.allSettled(steps);
  return (await Promise.all(steps))[0];
}

const earlierAccepts = ({ landing, need }: ReviewRequest): ReviewRecord[] =>
  landing.range[0]?.evidence.reviews.filter(
    (record) => !isRejection(record) && record.base === (need.base?.id ?? null),
  ) ?? [];

function throwIfPaused({ repository, policy, branch, landing }: ReviewRequest): void {
  const reason = pauseReason(repository, policy, branch);
  if (reason) throw new NoAnswer('review_paused', reason, `ask a person to run ${stepFor(landing, 'run')}`);
}

function recordOf(
  { landing, need }: ReviewRequest,
  reviewer: string,
  opinion: Opinion,
  usable: string[],
): ReviewRecord {
  return {
    version: 1,
    kind: 'review',
    commit: landing.commit,
    tree: landing.range[0]?.tree ?? '',
    base: need.base?.id ?? null,
    baseTree: need.base?.tree ?? null,
    reviewer,
    builders: need.builders,
    usable,
    ...opinion,
    at: new Date().toISOString(),
  };
}

function asNoAnswer(error: unknown): NoAnswer {
  if (error instanceof NoAnswer) return error;
  return new NoAnswer(
    'review_error',
    `The review could not be made: ${messageOf(error)}`,
    error instanceof GateError ? error.next : undefined,
  );
}
