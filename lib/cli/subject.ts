import { publicReason } from '../decision/packet.ts';
import { judge, type Judgement } from '../landing/judge.ts';
import { inProgressNow } from '../queue/activity.ts';
import { resolveCommit } from '../system/git-objects.ts';
import { openRepository, type Repository } from '../system/repository.ts';
import { exitCodeOf, type ExitCode } from './exit-codes.ts';
import { withPasteableSteps } from './invocation.ts';
import { commitTitle, decisionLines, verdictWords } from './render/decision.ts';
import { printJson, stdout } from './terminal.ts';

export interface SubjectOptions {
  into?: string;
  json?: boolean;
}

/** The commit that a command is about. It is pinned, so HEAD may move while the command waits. */
export interface Subject {
  repository: Repository;
  commit: string;
  judge: (options?: { withPaths: boolean }) => Promise<Judgement>;
}

export function openSubject(revision: string, { into }: SubjectOptions): Subject {
  const repository = openRepository();
  const commit = resolveCommit(repository, revision);
  const request = { commit, into: into?.replace(/^refs\/(heads|tags)\//, '') };
  return {
    repository,
    commit,
    judge: (options) => judge(repository, request, { ...options, inProgress: inProgressNow(repository) }),
  };
}

/** Prints a decision as `check`, `wait` and `run` do. */
export function reportDecision(
  repository: Repository,
  judgement: Judgement,
  { json }: SubjectOptions,
): ExitCode {
  const { commit, outcome, reasons, labels } = judgement.decision;
  if (json) {
    printJson({
      commit,
      decision: outcome === 'allow' ? 'allow' : 'block',
      reasons: withPasteableSteps(reasons, repository).map(publicReason),
      labels,
    });
  } else {
    const { colors } = stdout;
    stdout.print(
      `${commitTitle(judgement, colors)} ${verdictWords(outcome, colors)}.`,
      ...decisionLines(repository, judgement.decision, colors, stdout.columns),
    );
  }
  return exitCodeOf(outcome);
}
