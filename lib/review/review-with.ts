import type { ReviewRecord } from '../model/records.ts';
import { askEngine, type Answer, type Reviewer } from './ask-engine.ts';
import { writeBriefs, type Material } from './brief.ts';
import type { ReviewRequest } from './contract.ts';
import { commandEngine } from './engines/command.ts';
import type { Usage } from './engines/engine.ts';
import type { EngineFailure } from './engines/faults.ts';
import { commandOf, findProgram } from './engines/locate.ts';
import { VENDORS } from './engines/vendors.ts';
import { sumKnown } from './json.ts';
import { NoAnswer } from './no-answer.ts';
import { redactor, redactVerdict } from './redact.ts';
import { addToLedger } from './spend.ts';
import { combineVerdicts, isRejection, type Verdict } from './verdict.ts';
import type { Workspace } from './workspace.ts';

export type Opinion = Verdict & Usage & Pick<ReviewRecord, 'parts' | 'durationMs'>;

/** Has one engine review the whole change, part by part. */
export async function reviewWith(
  name: string,
  request: ReviewRequest,
  workspace: Workspace,
  material: Material,
): Promise<Opinion | EngineFailure> {
  const { repository, landing, onProgress } = request;
  const reviewer = reviewerNamed(name, request, workspace);
  const place = reviewer.isVendor ? 'your working directory' : 'the folder $TEGATE_SNAPSHOT';
  const briefs = writeBriefs(material, place, reviewer.engine.briefLimit);
  const startedAt = performance.now();
  // Counted at the start, so that reviews which overlap, or are cancelled, still count towards the daily limit.
  addToLedger(repository, { kind: 'spending', reviews: 1, tokens: 0, costUsd: 0 });
  const answers: Answer[] = [];
  const verdicts: Verdict[] = [];
  let failure: EngineFailure | null = null;
  for (const brief of briefs) {
    onProgress(
      `${name} is reviewing${briefs.length > 1 ? ` part ${answers.length + 1} of ${briefs.length}` : ''}`,
    );
    const answer = await askEngine(request, workspace, reviewer, brief);
    answers.push(answer);
    if ('fault' in answer.outcome) failure = answer.outcome;
    else verdicts.push(answer.outcome);
    if (failure) break;
  }
  const usage = totalUsage(answers);
  const tokens = (usage.tokens.input ?? 0) + (usage.tokens.output ?? 0);
  const wasFree = verdicts.length === 0 && tokens === 0;
  addToLedger(repository, {
    kind: 'spending',
    reviews: wasFree ? -1 : 0,
    tokens,
    costUsd: usage.costUsd ?? 0,
  });

  const rejected = verdicts.some(isRejection);
  if (!(await workspace.snapshot.isUnchanged())) {
    await workspace.snapshot.discard();
    const cause = 'changed the snapshot that it was to read, which voids its review';
    // Even a void rejection must not send the change on to another engine.
    if (rejected) throw new NoAnswer('review_snapshot_changed', `No verdict: ${name} ${cause}.`);
    return { fault: 'snapshot_changed', cause };
  }
  const redact = redactor(request, workspace, briefs);
  if (failure && !rejected) {
    const mayLackFiles = !reviewer.isVendor && failure.fault === 'outage';
    const hint = mayLackFiles ? `; it runs in the files of ${landing.policy.source}` : '';
    return { fault: failure.fault, cause: redact(failure.cause) + hint };
  }
  const verdict = redactVerdict(combineVerdicts(verdicts), redact);
  if (failure) verdict.summary += `\nOnly ${verdicts.length} of ${briefs.length} parts were reviewed.`;
  return {
    ...verdict,
    ...usage,
    parts: briefs.length,
    durationMs: Math.round(performance.now() - startedAt),
  };
}

function reviewerNamed(
  name: string,
  { policy, landing, worktree, repository, env }: ReviewRequest,
  workspace: Workspace,
): Reviewer {
  const run = commandOf(name, policy);
  const vendor = VENDORS.get(name);
  if (run === null && vendor) {
    return {
      name,
      engine: vendor,
      isVendor: true,
      program: findProgram(name, env) ?? name,
      cwd: workspace.snapshot.path,
    };
  }
  // Never in files that the change could have swapped.
  const cwd =
    landing.policy.reviewerCommit === null ? (worktree ?? repository.cwd) : workspace.trustedSide.path;
  return { name, engine: commandEngine(run ?? 'false'), isVendor: false, program: 'sh', cwd };
}

function totalUsage(answers: Answer[]): Usage {
  const sum = (pick: (usage: Usage) => number | null): number | null =>
    sumKnown(answers.map(({ usage }) => pick(usage)));
  return {
    model: answers[0]?.usage.model ?? null,
    tokens: { input: sum(({ tokens }) => tokens.input), output: sum(({ tokens }) => tokens.output) },
    costUsd: sum(({ costUsd }) => costUsd),
  };
}
