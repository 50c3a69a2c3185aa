import { stepFor } from '../../decision/next-steps.ts';
import { writeRecord } from '../../evidence/write-records.ts';
import { plural } from '../../model/wording.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { confirm, personName, requirePerson } from '../person.ts';
import { commitTitle, decisionLines } from '../render/decision.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';
import { stderr } from '../terminal.ts';
import { shellQuote } from '../../system/text.ts';

export async function waive(
  revision: string,
  options: SubjectOptions & { reason: string },
): Promise<ExitCode> {
  const { repository, commit, judge } = openSubject(revision, options);
  const judgement = await judge();
  const { landing, decision } = judgement;
  requirePerson('A waiver', stepFor(landing, 'waive', '--reason', shellQuote(options.reason)));
  if (decision.outcome === 'allow') return reportDecision(repository, judgement, options);

  const lines = decisionLines(repository, decision, stderr.colors, stderr.columns).slice(0, -1);
  stderr.print(`A waiver lets ${commitTitle(judgement, stderr.colors)} through as it stands:`, ...lines);
  if (!(await confirm(`Let ${plural(landing.range.length, 'commit')} land without that evidence?`))) {
    stderr.print('Nothing was waived.');
    return EXIT.blocked;
  }
  const decided = { reason: options.reason, by: personName(repository), at: new Date().toISOString() };
  writeRecord(repository, { version: 1, kind: 'waiver', commit, base: landing.base?.id ?? null, ...decided });
  return reportDecision(repository, await judge(), options);
}
