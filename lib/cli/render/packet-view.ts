import { coverageOf } from '../../decision/coverage.ts';
import { describeLink } from '../../decision/labels.ts';
import { packetOf } from '../../decision/packet.ts';
import { isPass } from '../../decision/receipts.ts';
import { excerptReader, type DiffLine } from '../../landing/excerpts.ts';
import type { Judgement } from '../../landing/judge.ts';
import { groupBy, sum } from '../../model/collections.ts';
import type { Reason } from '../../model/decision.ts';
import type { Packet } from '../../model/packet.ts';
import type { Failure, Finding, Receipt } from '../../model/records.ts';
import { firstFew, plural, shortId } from '../../model/wording.ts';
import type { Repository } from '../../system/repository.ts';

const SEVERITIES = ['blocker', 'major', 'minor'];
const LIMITS = { reasons: 20, suites: 50, failures: 10, omissions: 15, findings: 30, links: 30, names: 12 };

export type Tone = 'good' | 'bad' | 'open' | 'quiet';

/** The first items of a list, and how many are left out. */
export interface Some<T> {
  items: T[];
  more: number;
}

export interface SuiteView {
  name: string;
  tone: Tone;
  result: string;
  command: string | null;
  /** From discovered to passed; null where the runner cannot say. */
  funnel: [step: string, count: number | null][];
  /** What became of each discovered test. */
  bar: [part: 'passed' | 'failed' | 'unfinished' | 'skipped' | 'deselected', count: number][];
  filters: string[];
  failures: Some<Failure>;
}

/** What both pages show, cut to a size that does not follow the number of tests. */
export interface PacketView {
  packet: Packet;
  tone: Tone;
  headline: string;
  scope: string;
  reasons: Some<Reason>;
  expected: [name: string, values: string[]][];
  suites: Some<SuiteView>;
  omissions: {
    kind: string;
    tone: Tone;
    total: number;
    open: number;
    rows: Some<Packet['omissions'][number]>;
  }[];
  findings: Some<Finding & { excerpt: DiffLine[] }>;
  /** From the commit down to the trusted base. */
  chain: Some<{ tone: Tone; head: string; subject: string; text: string }>;
}

export const count = (number: number): string => number.toLocaleString('en');

export function packetView(repository: Repository, judgement: Judgement): PacketView {
  const { landing, decision } = judgement;
  const { outcome, surface, review, waiver } = decision;
  const packet = packetOf(landing, decision);
  const base = landing.base ? shortId(landing.base.id) : 'the empty tree';
  const excerptOf = review && excerptReader(repository, review);
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const findings = some(
    (review?.findings ?? []).toSorted((a, b) => rank(a) - rank(b)),
    LIMITS.findings,
  );
  const expected: PacketView['expected'] = [
    ['Changed', surface.changedComponents],
    ['Required suites', surface.requiredSuites],
    ['Required cases', surface.requiredCases],
    [
      'Removed tests',
      packet.test_execution_receipt.flatMap(({ removed_tests }) => removed_tests.map(({ test }) => test)),
    ],
  ];
  return {
    packet,
    tone: waiver || outcome === 'no_answer' ? 'open' : outcome === 'allow' ? 'good' : 'bad',
    headline: waiver
      ? 'Waived'
      : outcome === 'allow'
        ? 'Ready'
        : outcome === 'no_answer'
          ? 'No answer yet'
          : 'Blocked',
    scope: landing.free
      ? 'needs no evidence'
      : `${plural(landing.range.length, 'commit')} since ${base}, under the policy of ${landing.policy.source}`,
    reasons: some(decision.reasons, LIMITS.reasons),
    expected: expected.flatMap(([name, values]) =>
      values.length > 0 ? [[name, firstFew(values, LIMITS.names)]] : [],
    ),
    suites: some(suitesOf(judgement), LIMITS.suites),
    omissions: [...groupBy(packet.omissions, ({ kind }) => kind)]
      .map(([kind, rows]) => {
        const [open, approved] = [rows.filter((row) => !row.approved), rows.filter((row) => row.approved)];
        // A suite that has not run is no fault of the change.
        const tone: Tone =
          open.length === 0 ? 'good' : kind === 'required_suite_not_started' ? 'open' : 'bad';
        return {
          kind,
          tone,
          total: rows.length,
          open: open.length,
          rows: some(open.concat(approved), LIMITS.omissions),
        };
      })
      .sort((a, b) => b.open - a.open),
    findings: {
      ...findings,
      items: findings.items.map((each) => ({ ...each, excerpt: excerptOf?.(each) ?? [] })),
    },
    chain: some(chainOf(judgement), LIMITS.links),
  };
}

const some = <T>(all: T[], limit: number): Some<T> => ({
  items: all.slice(0, limit),
  more: Math.max(0, all.length - limit),
});

function suitesOf({ decision: { surface, receipts, omissions } }: Judgement): SuiteView[] {
  const unsettled = new Set(omissions.filter(({ approvedBy }) => !approvedBy).map(({ suite }) => suite));
  const without = (name: string, tone: Tone, result: string): SuiteView => {
    return { name, tone, result, command: null, funnel: [], bar: [], filters: [], failures: some([], 0) };
  };
  return [
    ...surface.requiredSuites.map((name) => {
      const receipt = receipts.find(({ suite }) => suite === name);
      return receipt
        ? suiteOf(receipt, unsettled.has(name))
        : without(name, 'open', 'required, but has no result');
    }),
    ...surface.excusedSuites.map(({ suite }) => without(suite, 'quiet', 'not needed by this change')),
  ];
}

function suiteOf(receipt: Receipt, hasOpenOmissions: boolean): SuiteView {
  const { suite, command, evidence, counts, exitCode, filters, failures, problems } = receipt;
  const { discovered, selected, deselected, started, completed, passed, failed, skipped } = counts;
  const parts: SuiteView['bar'] = [
    ['passed', passed ?? 0],
    ['failed', failed ?? 0],
    ['unfinished', (selected ?? 0) - (completed ?? 0)],
    ['skipped', skipped ?? 0],
    ['deselected', deselected ?? 0],
  ];
  const bar = evidence === 'exit-code' ? [] : parts.filter(([, size]) => size > 0);
  const isUnanswered =
    !failed && problems.length > 0 && problems.every(({ outcome }) => outcome === 'no_answer');
  const uncounted = exitCode === null ? 'did not finish' : `exited ${exitCode}, uncounted`;
  return {
    name: suite,
    tone: isPass(receipt) ? (hasOpenOmissions ? 'open' : 'good') : isUnanswered ? 'open' : 'bad',
    result:
      bar.length > 0
        ? `${count(passed ?? 0)} of ${count(discovered ?? sum(bar.map(([, size]) => size)))} passed`
        : uncounted,
    command,
    funnel: bar.length > 0 ? Object.entries({ discovered, selected, started, completed, passed }) : [],
    bar,
    filters: firstFew(
      Object.entries(filters).map(([name, value]) => `${name}=${value}`),
      LIMITS.names,
    ),
    failures: some(failures, LIMITS.failures),
  };
}

/** Where the chain is broken, the break comes first, and then the links that are there below it. */
function chainOf({ landing, decision }: Judgement): PacketView['chain']['items'] {
  const {
    range,
    commit,
    policy: { policy },
  } = landing;
  const subjects = new Map(range.map(({ id, message }) => [id, message.split('\n', 1)[0] ?? '']));
  const row = (tone: Tone, head: string, text: string): PacketView['chain']['items'][number] => {
    return { tone, head, subject: subjects.get(head) ?? '', text };
  };
  const rows = (links: typeof decision.chain): PacketView['chain']['items'] =>
    (links ?? []).map((link) => {
      const builders = link.builders.length > 0 ? `; built by ${link.builders.join(', ')}` : '';
      return row(
        link.waiver ? 'open' : 'good',
        link.head,
        describeLink(link).replace(/^.*?: /, '') + builders,
      );
    });
  const end = landing.base ? [row('quiet', landing.base.id, 'the trusted base')] : [];
  if (decision.chain) return [...rows(decision.chain), ...end];
  if (!policy || !decision.surface.reviewRequired) return [];

  const { gap, rejection } = coverageOf(landing, policy.review);
  const position = range.findIndex(({ id }) => id === gap.base?.id);
  const below =
    gap.base && position >= 0
      ? coverageOf({ ...landing, commit: gap.base.id, range: range.slice(position) }, policy.review).chain
      : [];
  const broken = rejection
    ? row('bad', commit, `CHANGES_REQUIRED from ${rejection.reviewer}; built by ${gap.builders.join(', ')}`)
    : row('open', commit, `no ACCEPT covers ${plural(gap.commits.length, 'commit')}`);
  return [broken, ...rows(below), ...end];
}

export const placeOf = ({ file, line }: Pick<Finding, 'file' | 'line'>): string =>
  file ? `${file}${line ? `:${line}` : ''}` : '';

export const reviewByline = ({ reviewer, model, builders }: NonNullable<Packet['review']>): string =>
  `from ${reviewer}${model ? ` (${model})` : ''}, on work by ${builders.join(', ') || 'no one'}`;

export const omissionCounts = ({ total, open }: PacketView['omissions'][number]): string =>
  [open > 0 && `${count(open)} open`, total > open && `${count(total - open)} approved`]
    .filter(Boolean)
    .join(', ');
