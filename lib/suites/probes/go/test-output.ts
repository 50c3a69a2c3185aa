import { textLines } from '../../text-stream.ts';

const TEXT_LIMIT = 4000;
// With -test.v=test2json, the testing package starts its own lines with ^V, so no test's output passes for one.
const MARK = '\x16';
const FRAME = /^\s*(?:=== (RUN|CONT|NAME|PAUSE)\s*(\S*)|--- (PASS|FAIL|SKIP): (\S+)|(PASS|FAIL)$)/;

export interface GoTest {
  name: string;
  verdict: string | null;
  /** The start of what it printed. */
  text: string;
}

export interface GoOutput {
  /** In the order they started; a name repeats under -count. */
  tests: GoTest[];
  /** The testing package gave its verdict on the whole binary. */
  isComplete: boolean;
  /** What was printed after the last event, such as a panic. */
  lastWords: string;
}

export function readTestOutput(path: string): GoOutput {
  const output: GoOutput = { tests: [], isComplete: false, lastWords: '' };
  const running = new Map<string, GoTest>();
  let speaker: GoTest | undefined;
  const hear = (line: string): void => {
    const text = `${line.trim()}\n`;
    if (speaker && speaker.text.length < TEXT_LIMIT) speaker.text += text;
    if (output.lastWords.length < TEXT_LIMIT) output.lastWords += text;
  };
  const begin = (name: string): GoTest => {
    const test = { name, verdict: null, text: '' };
    running.set(name, test);
    output.tests.push(test);
    return test;
  };

  for (const line of textLines(path)) {
    const at = line.lastIndexOf(MARK);
    const [frame, action, actor = '', verdict, judged = ''] =
      (at >= 0 && FRAME.exec(line.slice(at + 1))) || [];
    if (at !== 0 || !frame) hear(frame ? line.slice(0, at) : line);
    if (!frame) continue;
    output.lastWords = '';
    output.isComplete = !action && !verdict;
    if (verdict) {
      speaker = running.get(judged) ?? begin(judged);
      speaker.verdict = verdict;
      running.delete(judged);
      if (verdict === 'PASS') [speaker.text, speaker] = ['', undefined];
    } else speaker = running.get(actor) ?? (action === 'RUN' ? begin(actor) : undefined);
  }
  // A benchmark is no test, and gets a verdict only if it fails or skips.
  output.tests = output.tests.filter(
    ({ name, verdict }) => verdict === 'FAIL' || !name.startsWith('Benchmark'),
  );
  return output;
}
