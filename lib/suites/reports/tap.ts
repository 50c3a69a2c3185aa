import { lineType, Parser, type FinalResults, type Result } from 'tap-parser';
import type { ResultState } from '../probes/events.ts';
import { textLines } from '../text-stream.ts';
import { MESSAGE_LIMIT, plainText, type ReportEntry } from './report-events.ts';

// What can only be the start of another document, once one is complete. A bare `ok` may be any program's.
const DOCUMENT_START = /^\s*(ok \d|not ok\b|\d+\.\.\d+|# Subtest\b)|^bail out!/i;

/** Streams TAP, which may be mixed with other output and hold several documents in a row. */
export function* tapEntries(path: string): Generator<ReportEntry> {
  const entries: ReportEntry[] = [];
  let document: TapDocument | undefined;
  let isEmpty = true;
  for (const raw of textLines(path)) {
    // tap-parser stops reading at these two separators.
    const line = plainText(raw)
      .replace(/[\u2028\u2029]/g, ' ')
      .trimEnd();
    isEmpty &&= line === '';
    const isVersion = /^TAP version \d+$/i.test(line);
    const canStart = document
      ? document.isComplete && DOCUMENT_START.test(line)
      : DOCUMENT_START.test(line) || /^ok( |$)/.test(line);
    if (isVersion || (canStart && !document?.isInDiagnostics(line))) {
      document?.end();
      document = new TapDocument(entries, isVersion);
    }
    document?.read(line);
    if (entries.length > 0) yield* entries.splice(0);
  }
  document?.end();
  yield* entries;
  if (!document) yield { type: 'flaw', message: isEmpty ? 'is empty' : 'holds no TAP' };
}

/** tap-parser is given only the lines that carry structure, since it would keep all the others in memory. */
class TapDocument {
  private readonly parser = new Parser();
  private points = 0;
  private hasPlan = false;
  private followsPoint = false;
  /** The latest top-level point has opened a subtest with `{`. */
  private isInBraces = false;
  /** The indentation of the YAML block that is open. */
  private yamlIndent: string | null = null;
  /** What follows the latest test point. */
  private details = '';
  /** tape names a test in a comment, and numbers its assertions. */
  private heading = '';
  private pointHeading = '';
  private isTape = false;
  private readonly skippedHeadings: string[] = [];

  constructor(
    private readonly entries: ReportEntry[],
    private readonly hasVersion: boolean,
  ) {
    this.follow(this.parser, []);
    this.parser.on('bailout', (reason: string) =>
      entries.push({ type: 'error', message: `Bail out! ${reason.trim()}` }),
    );
  }

  get isComplete(): boolean {
    return this.hasPlan && this.points > this.parser.planEnd - this.parser.planStart && !this.isInBraces;
  }

  isInDiagnostics(line: string): boolean {
    return this.yamlIndent !== null && (line === '' || line.startsWith(this.yamlIndent));
  }

  read(line: string): void {
    const text = line.trimStart();
    const followsPoint = this.followsPoint;
    this.followsPoint = false;
    if (this.isInDiagnostics(line)) {
      if (line === `${this.yamlIndent}...`) this.yamlIndent = null;
      else this.note(line.slice(this.yamlIndent?.length));
      return;
    }
    this.yamlIndent = followsPoint && text === '---' && text !== line ? line.slice(0, -3) : null;
    if (this.yamlIndent !== null) return;
    const kind = text === '}' ? 'brace' : lineType(`${text}\n`)?.[0];
    if (kind === 'comment' && text === line) this.readHeading(line.slice(1).trim());
    if (!kind || kind === 'comment' || kind === 'pragma') return this.note(text);
    if (this.isComplete) return;

    this.parser.write(`${line}\n`);
    this.followsPoint = kind === 'testPoint';
    if (kind === 'testPoint') this.details = '';
    if (text !== line) return;
    if (kind === 'plan') this.hasPlan = this.parser.planStart !== -1;
    this.isInBraces = kind === 'testPoint' && line.endsWith('{');
    if (kind !== 'testPoint') return;
    this.points++;
    this.isTape = this.hasVersion && !this.hasPlan && !/^(not )?ok( \d+)? -/.test(line);
    this.pointHeading = this.isTape ? this.heading : '';
  }

  end(): void {
    const flaw = `is cut short: its TAP ends after ${this.points} tests, with no plan such as 1..${this.points}`;
    if (!this.hasPlan && !this.parser.bailedOut) this.entries.push({ type: 'flaw', message: flaw });
    this.parser.end();
    for (const title of this.isTape || this.points === 0 ? this.skippedHeadings : [])
      this.entries.push({ type: 'test', titles: [title], state: 'skipped', message: '' });
  }

  private readHeading(comment: string): void {
    if (comment.startsWith('SKIP ')) this.skippedHeadings.push(comment.slice('SKIP '.length));
    else this.heading = comment.replace(/^TODO /, '');
  }

  private note(text: string): void {
    const isSummary = /^# (tests|pass|fail|skip|todo)\s+\d+$/.test(text);
    if (text && !isSummary && this.details.length < MESSAGE_LIMIT) this.details += `${text}\n`;
  }

  /** Reports the leaves. The point that closes a subtest counts only for what its children do not show. */
  private follow(parser: Parser, groups: string[]): void {
    let child: Parser | undefined;
    parser.on('child', (started: Parser) => this.follow((child = started), [...groups, started.name]));
    parser.on('assert', (result: Result) => {
      const state = stateOf(result);
      const isShown = child && child.count > 0 && (state === 'passed' || (state === 'failed' && !child.ok));
      child = undefined;
      if (isShown) return;
      const reason = [result.skip, result.todo].find(
        (directive) => typeof directive === 'string' && directive !== '-',
      );
      const message = state === 'failed' ? this.details : String(reason ?? '');
      const titles = [...(parser === this.parser ? [this.pointHeading] : groups), result.name];
      this.entries.push({ type: 'test', titles, state, message });
    });
    parser.on('complete', (results: FinalResults) => this.checkPlan(parser, groups, results));
  }

  private checkPlan(
    { planStart, planEnd, planComment, syntheticPlan }: Parser,
    groups: string[],
    results: FinalResults,
  ): void {
    if (results.bailout || this.parser.bailedOut || syntheticPlan) return;
    const planned = planEnd - planStart + 1;
    const fault = results.failures.find(({ tapError }) => tapError)?.tapError;
    if (planStart !== -1 && results.count !== planned) {
      const verdict = results.count < planned ? 'is cut short' : 'contradicts itself';
      this.entries.push({
        type: 'flaw',
        message: `${verdict}: its TAP plans ${planned} tests and holds ${results.count}`,
      });
    } else if (fault) this.entries.push({ type: 'flaw', message: `is not valid TAP (${fault})` });
    else if (planned === 0 && groups.length === 0 && /^skip/i.test(planComment))
      this.entries.push({
        type: 'test',
        titles: ['(all tests)'],
        state: 'skipped_at_runtime',
        message: planComment,
      });
  }
}

/** A failure is no less one for being marked as skipped. */
function stateOf({ ok, skip, todo }: Result): ResultState {
  if (todo) return ok ? 'skipped' : 'expected_failure';
  if (!ok) return 'failed';
  return skip ? 'skipped' : 'passed';
}
