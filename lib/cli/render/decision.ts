import { listEvidence } from '../../decision/summary.ts';
import { logFile } from '../../evidence/layout.ts';
import type { Judgement } from '../../landing/judge.ts';
import type { Decision } from '../../model/decision.ts';
import { shortId } from '../../model/wording.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { pasteable } from '../invocation.ts';
import type { Colors } from '../terminal.ts';
import { wrap } from './wrap.ts';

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
export function decisionLines(
  repository: Repository,
  decision: Decision,
  colors: Colors,
  columns = Infinity,
): string[] {
  const { green, red, yellow, dim, bold } = colors;
  const text = (line: string): string => printable(pasteable(line, repository));
  const item = (mark: string, line: string): string => `  ${mark} ${wrap(text(line), 4, columns)}`;
  const next = decision.reasons[0]?.next;
  return [
    ...listEvidence(decision).map((found) => item(found.isGood ? green('✓') : dim('·'), found.text)),
    ...decision.reasons.flatMap(({ blame, message, details = [], log }) => [
      item(blame === 'no_answer' ? yellow('?') : red('✗'), message),
      ...details.map((detail) => `      ${wrap(text(detail), 8, columns)}`),
      ...(log ? [dim(`      log: ${printable(logFile(repository, decision.commit, { suite: log }))}`)] : []),
    ]),
    ...decision.labels.map((label) => item(yellow('!'), label)),
    ...(next ? [`${bold('Next:')} ${text(next)}`] : []),
  ];
}
