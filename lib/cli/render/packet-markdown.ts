import { gateCommand, shortId } from '../../model/wording.ts';
import { printable, printableLines } from '../../system/text.ts';
import { clip } from './decision.ts';
import {
  count,
  omissionCounts,
  placeOf,
  reviewByline,
  type PacketView,
  type Some,
  type SuiteView,
  type Tone,
} from './packet-view.ts';

/** A GitHub comment holds 65,536 characters. */
const MAX_BYTES = 60_000;
const BAR_WIDTH = 20;
const MARKS: Record<Tone, string> = { good: '✅', bad: '❌', open: '⚠️', quiet: '▫️' };

export function packetMarkdown(view: PacketView): string {
  const sections = [decision(view), suites(view), omissions(view), review(view), chain(view)];
  // Each block stands alone, so any can be left out; a long section leaves the later ones their share.
  let room = MAX_BYTES;
  const kept = sections.flatMap((blocks, index) => {
    const reserved = (sections.length - 1 - index) * (MAX_BYTES / 10);
    const fitting = blocks.filter(Boolean).filter((block) => {
      const size = Buffer.byteLength(block) + 2;
      if (size > room - reserved) return false;
      room -= size;
      return true;
    });
    const isCut = fitting.length < blocks.filter(Boolean).length;
    return isCut
      ? [...fitting, `Cut to fit a comment; ${code(gateCommand('show', '--json'))} has the rest.`]
      : fitting;
  });
  return kept.join('\n\n');
}

function decision({ packet, tone, headline, scope, reasons }: PacketView): string[] {
  const [first] = reasons.items;
  return [
    `## ${MARKS[tone]} ${headline}: ${code(shortId(packet.commit))} ${text(packet.subject, 120)}`,
    text(`${scope}.`),
    ...reasons.items.map(
      ({ blame, message }) => `- ${MARKS[blame === 'no_answer' ? 'open' : 'bad']} ${text(message)}`,
    ),
    more(reasons),
    first ? `**Next:** ${code(first.next)}` : '',
    ...packet.labels.map((label) => `> ${text(label)}`),
  ];
}

function suites({ suites: all, expected }: PacketView): string[] {
  if (all.items.length === 0) return [];
  const steps = ['Discovered', 'Selected', 'Started', 'Completed', 'Passed'];
  const rows = all.items.map((suite) => [
    `${MARKS[suite.tone]} ${text(suite.name, 60)}`,
    `${bar(suite)} ${suite.result}`.trim(),
    ...steps.map((_, index) => suite.funnel[index]?.[1]?.toLocaleString('en') ?? '–'),
  ]);
  return [
    '### Tests',
    table(['Suite', 'Result', ...steps], rows, 2),
    more(all),
    expected
      .map(([name, values]) => `- ${name}: ${values.map((value) => code(value, 120)).join(', ')}`)
      .join('\n'),
    ...all.items.flatMap(({ name, failures }) => [
      ...failures.items.map(({ file, test, message }) =>
        [
          `${MARKS.bad} ${text(name, 60)}: ${code(test)}${file ? ` in ${code(file)}` : ''}`,
          ...(message ? [fenced('text', clip(message, 600))] : []),
        ].join('\n\n'),
      ),
      more(failures),
    ]),
  ];
}

/** The passed share is never rounded up to the whole. */
function bar({ bar: parts }: SuiteView): string {
  const total = parts.reduce((all, [, size]) => all + size, 0);
  const filled = Math.floor((BAR_WIDTH * (new Map(parts).get('passed') ?? 0)) / total);
  return total > 0 ? code('█'.repeat(filled).padEnd(BAR_WIDTH, '░')) : '';
}

function omissions({ omissions: kinds }: PacketView): string[] {
  const blocks = kinds.map((group) => {
    const rows = group.rows.items.map(({ suite, file, test, reason, filter, approved_by }) => [
      text([file, test].filter(Boolean).join(' › ') || 'the whole suite', 160),
      text(suite ?? '–', 60),
      text(filter ?? reason, 100),
      approved_by ? text(approved_by, 100) : '**open**',
    ]);
    const summary = `<summary><code>${group.kind}</code>: ${omissionCounts(group)}</summary>`;
    const body = [table(['Test', 'Suite', 'Why', 'Approved by'], rows), more(group.rows)].filter(Boolean);
    return [`<details${group.open > 0 ? ' open' : ''}>${summary}`, ...body, '</details>'].join('\n\n');
  });
  return blocks.length > 0 ? ['### Omissions', ...blocks] : [];
}

function review({ packet, findings }: PacketView): string[] {
  if (!packet.review) return [];
  const blocks = findings.items.map((finding) => {
    const { severity, file, line, message, excerpt } = finding;
    const rows = excerpt.map(
      ({ sign, number, text: source }) =>
        `${sign}${number === line ? '▶' : ' '}${String(number ?? '').padStart(4)}  ${clip(source, 160)}`,
    );
    const heading = `**${severity}**${file ? ` ${code(placeOf(finding))}` : ''}: ${text(message, 1500)}`;
    return rows.length > 0 ? `${heading}\n\n${fenced('diff', rows.join('\n'))}` : heading;
  });
  const { verdict, summary } = packet.review;
  return [
    '### Review',
    `**${verdict}** ${text(reviewByline(packet.review))}: ${text(summary, 1500)}`,
    ...blocks,
    more(findings),
  ];
}

function chain({ chain: links }: PacketView): string[] {
  const rows = links.items.map(
    ({ tone, head, subject, text: what }) =>
      `- ${MARKS[tone]} ${code(shortId(head))} ${subject && `${text(subject, 72)}: `}${text(what, 200)}`,
  );
  return rows.length > 0 ? ['### Chain of reviews', rows.join('\n'), more(links)] : [];
}

const more = (list: Some<unknown>): string => (list.more > 0 ? `And ${count(list.more)} more.` : '');

function table(heads: string[], rows: string[][], firstNumeric = Infinity): string {
  const rule = heads.map((_, index) => (index >= firstNumeric ? '--:' : '---'));
  return [heads, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Someone else's words on one line: no markup, and no link, mention or issue reference either. */
const text = (words: string, limit = 500): string =>
  clip(printable(clip(words, 2 * limit)).trim(), limit)
    .replace(/[\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=#]|(?<=^\d+)[.)]|#$/gi, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@(?=\w)|#(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, '$&&#8203;');

const ticksFor = (content: string, least: number): string =>
  '`'.repeat(Math.max(least, ...(content.match(/`+/g) ?? []).map(({ length }) => length + 1)));

function code(words: string, limit = 300): string {
  const content = clip(printable(clip(words, 2 * limit)), limit).trim() || '–';
  const [ticks, padding] = [ticksFor(content, 1), content.includes('`') ? ' ' : ''];
  return `${ticks}${padding}${content}${padding}${ticks}`;
}

const fenced = (language: string, content: string): string =>
  `${ticksFor(content, 3)}${language}\n${printableLines(content)}\n${ticksFor(content, 3)}`;
