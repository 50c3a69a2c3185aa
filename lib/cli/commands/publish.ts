import { decide } from '../../decision/decide.ts';
import { followPublished, pushTargets, remoteNames } from '../../evidence/notes-remote.ts';
import type { Judgement } from '../../landing/judge.ts';
import { withPastEvidence } from '../../landing/past-landing.ts';
import { publishRecords } from '../../landing/publish.ts';
import { unique } from '../../model/collections.ts';
import { commandFor, gateCommand, shortId } from '../../model/wording.ts';
import { GateError, messageOf } from '../../system/errors.ts';
import { gitOrNull } from '../../system/git.ts';
import { currentBranch, type Repository } from '../../system/repository.ts';
import { printable, printableLines, shellQuote } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { pasteable } from '../invocation.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';
import { printJson, stderr, stdout } from '../terminal.ts';

interface PublishOptions extends SubjectOptions {
  remote?: string;
}

export async function publish(revision: string, options: PublishOptions): Promise<ExitCode> {
  const { repository, commit, judge } = openSubject(revision, options);
  const remote = options.remote ?? defaultRemote(repository);
  const today = await judge();
  if (today.decision.outcome !== 'allow') {
    stderr.print('Nothing was published: only the records of a commit that is ready are.');
    return reportDecision(repository, today, options);
  }
  // A push goes on when its publish fails, so the commit may have landed by the time of the retry.
  const { landing, published } = await withPastEvidence(repository, today);
  const judgement = { landing, published, decision: decide(landing) };
  const hasRecords = !landing.free && judgement.decision.outcome === 'allow';
  const lines = hasRecords
    ? await publishTo(repository, remote, [judgement])
    : [`${shortId(commit)} needs no evidence, so there is nothing to publish.`];
  if (options.json) printJson({ commit, decision: 'allow', reasons: [], published: hasRecords });
  else stdout.print(...lines);
  return EXIT.done;
}

/** The commits have passed the gate, so the push goes on after a failure; a server that enforces refuses it itself. */
export async function publishAheadOfPush(
  repository: Repository,
  remote: string,
  judgements: Judgement[],
): Promise<void> {
  try {
    // The remote, or the policy's `publish`, may be newer than the install.
    followPublished(repository);
    stderr.print(...(await publishTo(repository, remote, judgements)).map((line) => `tegate: ${line}`));
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    const { yellow, bold } = stderr.colors;
    stderr.print(
      `${yellow('tegate:')} ${printableLines(error.message)}`,
      'The push goes on, but a server or CI job that verifies will refuse it.',
      `${bold('Next:')} ${printable(pasteable(error.next, repository))}`,
    );
  }
}

/** Returns a line on each place that a push to the remote reaches. */
async function publishTo(repository: Repository, remote: string, judgements: Judgement[]): Promise<string[]> {
  const commits = unique(judgements.map(({ landing }) => shortId(landing.commit))).join(', ');
  const lines: string[] = [];
  for (const target of pushTargets(repository, remote)) {
    try {
      const hasSent = await publishRecords(repository, target, judgements);
      lines.push(
        hasSent
          ? `Published the records of ${commits} to ${target.label}.`
          : `${target.label} already has the records of ${commits}.`,
      );
    } catch (error) {
      const where = [
        '--remote',
        shellQuote(remoteNames(repository).includes(remote) ? remote : target.label),
      ];
      const retries = judgements.map(({ landing }) =>
        commandFor('publish', landing.commit, landing.policy.destination, ...where),
      );
      const { kind, next } = error instanceof GateError ? error : { kind: 'no_answer' as const, next: '' };
      const message = `Could not publish to ${target.label}. ${messageOf(error)}`;
      throw new GateError(kind, message, `${next && `${next}; then `}${unique(retries).join(' && ')}`);
    }
  }
  return lines.map(printable);
}

/** Where a plain `git push` would go. */
function defaultRemote(repository: Repository): string {
  const names = remoteNames(repository);
  const branch = currentBranch(repository);
  const keys = [
    branch && `branch.${branch}.pushRemote`,
    'remote.pushDefault',
    branch && `branch.${branch}.remote`,
  ];
  const configured = keys.map((key) => key && gitOrNull(repository, ['config', key]));
  const remote = [...configured, 'origin', names.length === 1 && names[0]].find(
    (name) => name && names.includes(name),
  );
  if (remote) return remote;
  throw new GateError(
    'usage',
    'There is no default remote to publish to.',
    gateCommand('publish', '--remote', '<name>'),
  );
}
