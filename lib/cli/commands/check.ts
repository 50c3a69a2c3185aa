import type { ExitCode } from '../exit-codes.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';

export async function check(revision: string, options: SubjectOptions): Promise<ExitCode> {
  const subject = openSubject(revision, options);
  return reportDecision(subject.repository, await subject.judge(), options);
}
