import { outcomeOfReasons } from '../../decision/decide.ts';
import { stepFor } from '../../decision/next-steps.ts';
import { commitFiles, rejectionFiles } from '../../evidence/read-records.ts';
import { withdraw, writeRecord } from '../../evidence/write-records.ts';
import type { Judgement } from '../../landing/judge.ts';
import { branchAt, followQueue } from '../../queue/follow.ts';
import type { Half } from '../../queue/layout.ts';
import { wantsReview } from '../../queue/wanted.ts';
import { pauseReason, resumeReviews } from '../../review/pause.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { awaitEvidence } from '../await-evidence.ts';
import { EXIT, exitCodeOf, type ExitCode } from '../exit-codes.ts';
import { confirm, isPersonPresent, requirePerson } from '../person.ts';
import { ProgressLine } from '../render/progress.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';
import { stderr } from '../terminal.ts';

interface RunOptions extends SubjectOptions {
  only?: Half;
  again?: boolean;
}

export async function run(revision: string, options: RunOptions): Promise<ExitCode> {
  const { repository, commit, judge } = openSubject(revision, options);
  const { only } = options;
  let first = await judge();
  // Nothing is made for a waived commit, so what it has is kept.
  if (options.again && !first.decision.waiver) {
    // A result that is still on its way would otherwise outlive the withdrawal.
    const progress = new ProgressLine(repository, [commit]);
    const onTick = (): Promise<boolean> => (progress.update(), Promise.resolve(false));
    await followQueue(repository, { commits: [commit], timeoutMs: Infinity, onTick }).finally(() =>
      progress.clear(),
    );
    if (!(await withdrawEarlier(repository, await judge(), only))) return EXIT.blocked;
    first = await judge();
  }
  if (wantsReview(first, { trigger: 'run', only })) await offerToResume(repository, first);

  const isHalfDone = ([judgement]: Judgement[]): boolean =>
    !judgement?.decision.reasons.some(({ half }) => !only || half === only);
  const rejudge = async (): Promise<Judgement[]> => [await judge()];
  const [last = first] = await awaitEvidence(repository, [first], {
    trigger: 'run',
    only,
    timeoutMs: Infinity,
    rejudge,
    isSettled: isHalfDone,
  });
  reportDecision(repository, last, options);
  return exitCodeOf(
    outcomeOfReasons(last.decision.reasons.filter(({ half }) => !only || half === only || half === 'policy')),
  );
}

/** False if a person declined. */
async function withdrawEarlier(
  repository: Repository,
  { landing, published }: Judgement,
  only?: Half,
): Promise<boolean> {
  const [head] = landing.range;
  if (!head) return true;
  const withdrawsReview = only !== 'tests';
  if (withdrawsReview && head.rejections.length > 0) {
    requirePerson('Withdrawing a rejection', stepFor(landing, 'run', '--again'));
    if (
      !(await confirm(
        `Withdraw the rejection by ${printable(head.rejections[0]?.reviewer ?? '')} and review again?`,
      ))
    ) {
      stderr.print('The rejection stands.');
      return false;
    }
  }
  const kinds = [
    ...(only === 'review' ? [] : ['tests']),
    ...(withdrawsReview ? ['review', 'review-failure'] : []),
  ];
  // A teammate's records are withdrawn as if they were this clone's, or they would stand in for the new result.
  const borrowed = published ? [head.evidence.tests ?? [], head.evidence.reviews].flat() : [];
  for (const record of borrowed.filter(({ kind }) => kinds.includes(kind))) writeRecord(repository, record);
  const files = commitFiles(repository, head.id).filter(({ kind }) => kinds.includes(kind));
  withdraw(repository, head.id, [
    ...files,
    ...(withdrawsReview ? rejectionFiles(repository, head.tree) : []),
  ]);
  return true;
}

/** Without a person the pause stays, and the review says so. */
async function offerToResume(repository: Repository, { landing }: Judgement): Promise<void> {
  const { policy } = landing.policy;
  if (!policy || !isPersonPresent()) return;
  const branch = branchAt(repository, landing.commit);
  const reason = pauseReason(repository, policy, branch);
  if (reason && (await confirm(`${printable(reason)} Resume reviews?`))) resumeReviews(repository, branch);
}
