import { describeLink } from '../../decision/labels.ts';
import { describeFinding } from '../../decision/review-reasons.ts';
import { describeOmission } from '../../decision/test-reasons.ts';
import type { Judgement } from '../../landing/judge.ts';
import type { Receipt, ReviewRecord } from '../../model/records.ts';
import { firstFew, plural, shortId } from '../../model/wording.ts';
import type { Repository } from '../../system/repository.ts';
import { printable, printableLines } from '../../system/text.ts';
import { stdout, type Colors } from '../terminal.ts';
import { commitTitle, decisionLines, verdictWords } from './decision.ts';

const MAX_ROWS = 40;

/** The packet for a terminal: the decision first, then the evidence behind it. */
export function packetText(repository: Repository, judgement: Judgement, colors: Colors): string[] {
  const { landing, decision } = judgement;
  const { surface, receipts, omissions, review, chain } = decision;
  const section = (title: string, rows: string[]): string[] =>
    rows.length > 0
      ? [
          '',
          colors.bold(title),
          ...rows.flatMap((row) => printableLines(row).split('\n')).map((row) => `  ${row}`),
        ]
      : [];
  const list = (name: string, items: string[]): string[] =>
    items.length > 0 ? [`${name}: ${printable(firstFew(items, 8).join(', '))}`] : [];
  const base = landing.base ? shortId(landing.base.id) : 'the empty tree';

  return [
    `${commitTitle(judgement, colors)} ${verdictWords(decision.outcome, colors)}.`,
    ...decisionLines(repository, decision, colors, stdout.columns),
    ...section(
      'Expected',
      landing.free
        ? []
        : [
            `${plural(landing.range.length, 'commit')} since ${base}, under the policy of ${printable(landing.policy.source)}`,
            ...list('changed', surface.changedComponents),
            ...list('required suites', surface.requiredSuites),
            ...list('required cases', surface.requiredCases),
            ...surface.excusedSuites.map(({ suite, rule }) =>
              printable(`${suite} is not needed, by the rule for ${rule}`),
            ),
          ],
    ),
    ...receipts.flatMap((receipt) => section(`Suite ${printable(receipt.suite)}`, receiptRows(receipt))),
    ...section(
      'Omissions',
      firstFew(
        omissions.map((omission) =>
          printable(
            `${describeOmission(omission)}: ${omission.approvedBy ? `approved, ${omission.approvedBy}` : 'OPEN'}`,
          ),
        ),
        MAX_ROWS,
      ),
    ),
    ...section('Review', review ? reviewRows(review) : []),
    ...section(
      'Review chain',
      (chain ?? []).map((link) => printable(describeLink(link))),
    ),
  ];
}

function receiptRows({
  command,
  runners,
  evidence,
  counts,
  filters,
  comparison,
  failures,
  startedAt,
  finishedAt,
}: Receipt): string[] {
  const known = Object.entries(counts).filter(([, count]) => count !== null);
  const seconds = ((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000).toFixed(1);
  const removed = comparison?.removed.flatMap(({ file, tests }) =>
    tests.map((test) => printable(`removed in this change: ${test}${file ? ` (${file})` : ''}`)),
  );
  return [
    printable(`${command}  (${runners.join(', ') || evidence}, ${seconds} s)`),
    ...(known.length > 0 ? [known.map(([name, count]) => `${count} ${name}`).join(', ')] : []),
    ...Object.entries(filters).map(([name, value]) => printable(`filter ${name}=${value}`)),
    ...(comparison?.baseline ? [`compared with ${shortId(comparison.baseline)}`] : []),
    ...firstFew(removed ?? [], MAX_ROWS),
    ...failures.map(
      ({ file, test, message }) =>
        `${printable(`failed: ${test}${file ? ` (${file})` : ''}`)}\n${indent(message)}`,
    ),
  ];
}

function reviewRows({
  verdict,
  reviewer,
  model,
  builders,
  summary,
  findings,
  tokens,
  costUsd,
  durationMs,
}: ReviewRecord): string[] {
  const spend = [
    `${(durationMs / 1000).toFixed(1)} s`,
    tokens.input !== null && `${tokens.input} tokens in, ${tokens.output ?? '?'} out`,
    costUsd !== null && `$${costUsd.toFixed(2)}`,
  ];
  return [
    printable(
      `${verdict} from ${reviewer}${model ? ` (${model})` : ''}; built by ${builders.join(', ') || 'no one'}; ${spend.filter(Boolean).join(', ')}`,
    ),
    indent(summary),
    ...findings.map((finding) => `- ${describeFinding(finding).replaceAll('\n', '\n    ')}`),
  ];
}

const indent = (text: string): string => text.trim().replace(/^/gm, '  ');
