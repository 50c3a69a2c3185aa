import { publicReason } from '../../decision/packet.ts';
import { isInstalled } from '../../install/layout.ts';
import { judgeAll } from '../../landing/judge.ts';
import { inProgressNow } from '../../queue/activity.ts';
import { reviveWorker } from '../../queue/follow.ts';
import { todaysSpend } from '../../review/spend.ts';
import { git, splitLines } from '../../system/git.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { listWorktrees } from '../../system/worktrees.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { withPasteableSteps } from '../invocation.ts';
import { stateOf, statusLines, type StatusRow } from '../render/status.ts';
import { printJson, stdout } from '../terminal.ts';

export async function status({ json }: { json?: boolean }): Promise<ExitCode> {
  const repository = openRepository();
  // "Running" has to be true even if the last worker was killed.
  reviveWorker(repository);
  const tips = listTips(repository);
  const requests = tips.map(({ commit, branch }) => ({ commit, into: branch }));
  const checkedOut = new Set(tips.filter(({ worktree }) => worktree).map(({ commit }) => commit));
  const judgements = await judgeAll(repository, requests, {
    inProgress: inProgressNow(repository),
    tracesOrigins: (commit) => checkedOut.has(commit),
  });
  const rows = tips.flatMap((tip, index) =>
    judgements[index] ? [{ ...tip, judgement: judgements[index] }] : [],
  );
  const today = todaysSpend(repository);
  const installed = isInstalled(repository);

  if (json) {
    const branches = rows.map(({ judgement, ...tip }) => ({
      ...tip,
      state: stateOf(judgement),
      reasons: withPasteableSteps(judgement.decision.reasons, repository).map(publicReason),
      labels: judgement.decision.labels,
    }));
    printJson({
      installed,
      branches,
      today: { reviews: today.reviews, tokens: today.tokens, cost_usd: today.costUsd },
    });
  } else {
    stdout.print(...statusLines(repository, { rows, today, isInstalled: installed }, stdout));
  }
  return EXIT.done;
}

/** Checked-out branches and detached worktrees first, then the other branches from newest to oldest. */
function listTips(repository: Repository): Omit<StatusRow, 'judgement'>[] {
  const worktrees = listWorktrees(repository).flatMap(({ path, commit, branch }) =>
    commit ? [{ branch, commit, worktree: path }] : [],
  );
  const checkedOut = new Set(worktrees.map(({ branch }) => branch));
  const args = [
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(objectname) %(refname:lstrip=2)',
    'refs/heads',
  ];
  const branches = splitLines(git(repository, args)).map((line) => line.split(' '));
  return [
    ...worktrees,
    ...branches.flatMap(([commit = '', branch = '']) =>
      checkedOut.has(branch) ? [] : [{ branch, commit, worktree: null }],
    ),
  ];
}
