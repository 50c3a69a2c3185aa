import { listEvidence } from '../../decision/summary.ts';
import { logFile } from '../../evidence/layout.ts';
import type { Judgement } from '../../landing/judge.ts';
import type { Decision } from '../../model/decision.ts';
import { shortId } from '../../model/wording.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { pasteable } from '../invocation.ts';
import type { Colors } from '../terminal.ts';

/** The commit and its subject, for the head of a message. */
export function commitTitle({ landing }: Judgement, { bold, dim }: Colors): string {
  const subject = printable(landing.range[0]?.message.split('\n', 1)[0] ?? '');
  return `${bold(shortId(landing.commit))}${subject && ` ${dim(`(${clip(subject, 60)})`)}`}`;
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export function verdictWords(outcome: Decision['outcome'], { green, red, yellow }: Colors): string {
  if (outcome === 'allow') return green('is ready');
  return outcome === 'no_answer' ? yellow('has no answer yet') : red('is blocked');
}

/** What is there, what is missing and what to do, below a heading. */
export function decisionLines(repository: Repository, decision: Decision, colors: Colors): string[] {
  const { green, red, yellow, dim, bold } = colors;
  const text = (line: string): string => printable(pasteable(line, repository));
  const next = decision.reasons[0]?.next;
  return [
    ...listEvidence(decision).map((item) => `  ${item.isGood ? green('✓') : dim('·')} ${text(item.text)}`),
    ...decision.reasons.flatMap(({ blame, message, details = [], log }) => [
      `  ${blame === 'no_answer' ? yellow('?') : red('✗')} ${text(message)}`,
      ...details.map((detail) => `      ${text(detail)}`),
      ...(log ? [dim(`      log: ${printable(logFile(repository, decision.commit, { suite: log }))}`)] : []),
    ]),
    ...decision.labels.map((label) => `  ${yellow('!')} ${text(label)}`),
    ...(next ? [`${bold('Next:')} ${text(next)}`] : []),
  ];
}
