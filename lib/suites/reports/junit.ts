import { SaxesParser } from 'saxes';
import { messageOf } from '../../system/errors.ts';
import type { ResultState } from '../probes/events.ts';
import { textChunks } from '../text-stream.ts';
import { MESSAGE_LIMIT, plainText, type ReportEntry } from './report-events.ts';

type Attributes = Record<string, string | undefined>;
type Counts = Record<'tests' | 'failures' | 'skipped', number>;

interface OpenSuite {
  attributes: Attributes;
  isGroup: boolean;
  /** Of all the cases below it. */
  counts: Counts;
  /** Some writers count only what is directly inside a suite, with or without its child suites. */
  cases: number;
  suites: number;
}

interface OpenCase {
  attributes: Attributes;
  /** The elements that tell its outcome. */
  marks: Map<string, Attributes>;
  text: string;
}

const SUITES = new Set(['testsuites', 'testsuite']);
const FAULTS = ['failure', 'error'];
const RETRIES = ['flakyFailure', 'flakyError', 'rerunFailure', 'rerunError', 'rerun'];
const CONTROL_REFERENCE = /&#(?:x0*(1?[\da-f])|0*([12]?\d|3[01]));/gi;

/** Streams a JUnit XML file. There is no one schema, so this reads the forms that common runners write. */
export function* junitEntries(path: string): Generator<ReportEntry> {
  const reader = new JunitReader();
  let [isEmpty, isAtEnd] = [true, false];
  try {
    for (const piece of xmlPieces(path)) {
      const text: string = isEmpty ? piece.trimStart() : piece;
      isEmpty &&= text === '';
      reader.parser.write(text);
      yield* reader.entries.splice(0);
    }
    isAtEnd = true;
    reader.parser.close();
  } catch (error) {
    const fault = isAtEnd && reader.hasBegun ? 'is cut short' : 'is not valid JUnit XML';
    yield* reader.entries;
    yield {
      type: 'flaw',
      message: isEmpty && isAtEnd ? 'is empty' : `${fault} (${messageOf(error).replace(/\.$/, '')})`,
    };
  }
}

/** Cut after a tag or a line, so that no escape sequence or character reference is split. */
function* xmlPieces(path: string): Generator<string> {
  const clean = (text: string): string =>
    plainText(
      text.replace(CONTROL_REFERENCE, (reference, hex?: string, decimal?: string) => {
        const character = String.fromCharCode(hex ? parseInt(hex, 16) : Number(decimal));
        return '\t\n'.includes(character) ? reference : character;
      }),
    );
  let rest = '';
  for (const chunk of textChunks(path)) {
    const cut = Math.max(chunk.lastIndexOf('>'), chunk.lastIndexOf('\n')) + 1 || chunk.length;
    yield clean(rest + chunk.slice(0, cut));
    rest = chunk.slice(cut);
  }
  yield clean(rest);
}

class JunitReader {
  readonly parser = new SaxesParser();
  readonly entries: ReportEntry[] = [];
  hasBegun = false;
  private readonly suites: OpenSuite[] = [];
  private readonly cases: OpenCase[] = [];

  constructor() {
    this.parser.on('opentag', ({ name, attributes }) => this.open(name, attributes));
    this.parser.on('closetag', ({ name }) => this.close(name));
  }

  private open(name: string, attributes: Attributes): void {
    if (!this.hasBegun && !SUITES.has(name))
      throw new Error(`it starts with <${name}>, not <testsuites> or <testsuite>`);
    this.hasBegun = true;
    const current = this.cases.at(-1);
    if (SUITES.has(name)) {
      const counts = { tests: 0, failures: 0, skipped: 0 };
      this.suites.push({ attributes, isGroup: name === 'testsuite', counts, cases: 0, suites: 0 });
    } else if (name === 'testcase') this.cases.push({ attributes, marks: new Map(), text: '' });
    else if (current) {
      if (!current.marks.has(name)) current.marks.set(name, attributes);
      if (name === 'skipped' || FAULTS.includes(name)) this.listen(current);
    } else if (FAULTS.includes(name)) {
      const message =
        attributes.message ?? `the suite ${this.suites.at(-1)?.attributes.name ?? ''} has an <${name}>`;
      this.entries.push({ type: 'error', message });
    }
  }

  /** Only here is text kept: without a listener, saxes passes over captured output of any size. */
  private listen(current: OpenCase): void {
    const hear = (text: string): void => void (current.text = (current.text + text).slice(0, MESSAGE_LIMIT));
    this.parser.on('text', hear);
    this.parser.on('cdata', hear);
  }

  private close(name: string): void {
    this.parser.off('text');
    this.parser.off('cdata');
    const closedCase = name === 'testcase' && this.cases.pop();
    const closedSuite = SUITES.has(name) && this.suites.pop();
    const parent = this.suites.at(-1);
    if (closedCase) this.addCase(closedCase);
    if (closedCase && parent) parent.cases++;
    if (closedSuite && parent) parent.suites++;
    const mismatch = closedSuite && headerMismatch(closedSuite);
    if (mismatch) this.entries.push({ type: 'flaw', message: `contradicts itself: ${mismatch}` });
  }

  private addCase(testCase: OpenCase): void {
    const { attributes, marks, text } = testCase;
    const state = stateOf(testCase);
    for (const { counts } of this.suites) {
      counts.tests++;
      counts.failures += FAULTS.filter((fault) => marks.has(fault)).length || Number(state === 'failed');
      counts.skipped += Number(marks.has('skipped') || state === 'skipped');
    }
    const { name = '', classname = '' } = attributes;
    // pytest writes one when it is told to exit.
    if (attributes.name === undefined)
      return void this.entries.push({
        type: 'flaw',
        message: 'has a <testcase> with no name, as after an early exit',
      });
    const groups = this.suites.filter(({ isGroup }) => isGroup).map((suite) => suite.attributes);
    const titles = [...new Set([...groups.map((group) => group.name ?? ''), classname])].filter(
      (title) => title !== name,
    );
    const summary =
      (marks.get('failure') ?? marks.get('error') ?? marks.get('skipped'))?.message?.trim() ?? '';
    const message =
      state !== 'failed' ? summary || text : text.includes(summary) ? text : `${summary}\n${text.trim()}`;
    const file = attributes.file ?? groups.findLast((group) => group.file)?.file;
    this.entries.push({ type: 'test', file, titles: [...titles, name], state, message });
  }
}

function stateOf({ attributes: { status = '', result = '' }, marks }: OpenCase): ResultState {
  const skip = marks.get('skipped');
  const hasFault = FAULTS.some((fault) => marks.has(fault)) || /^(fail|error)/i.test(status);
  if (hasFault) return skip?.type === 'todo' ? 'expected_failure' : 'failed';
  if (skip?.type === 'pytest.xfail') return 'expected_failure';
  if (
    skip ||
    /^(skip|notrun|disabled|pending|ignored)/i.test(status) ||
    /^(skipped|suppressed)$/.test(result)
  )
    return 'skipped';
  return RETRIES.some((retry) => marks.has(retry)) ? 'passed_on_retry' : 'passed';
}

/** Writers differ on what is a failure and what an error, and some leave counts out or at zero. */
function headerMismatch({ attributes, counts, cases, suites }: OpenSuite): string | null {
  const claimed = (name: string): number => (attributes[name]?.trim() ? Number(attributes[name]) : 0);
  const says = (what: keyof Counts, number: number): string =>
    `${attributes.name ? `the suite "${attributes.name}"` : 'its header'} says ${what}=${number}, but its cases show ${counts[what]}`;
  const tests = claimed('tests');
  const sizes = [counts.tests, ...(suites > 0 ? [cases, cases + suites] : [])];
  if (attributes.tests?.trim() && !sizes.includes(tests)) return says('tests', tests);
  const failures = claimed('failures') + claimed('errors');
  // Where a case has failed, the run is no pass however the failures were added up.
  if (failures !== 0 && counts.failures === 0) return says('failures', failures);
  const skipped = claimed('skipped') + claimed('skips');
  return skipped <= counts.skipped ? null : says('skipped', skipped);
}
