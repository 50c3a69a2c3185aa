import { existsSync } from 'node:fs';
import { entry } from '../../tally.ts';
import { textLines } from '../../text-stream.ts';
import type { ResultState } from '../events.ts';
import { readText } from '../native/sources.ts';

const MESSAGE_LIMIT = 2000;
const VALUE_OPTION = /^(--(test-threads|color|format|shuffle-seed)|-Z)$/;
const FILTER_OPTION = /^--(skip|exact|ignored|exclude-should-panic)\b/;

export interface LoggedResult {
  name: string;
  state: ResultState;
  message: string;
}

/** The names in the output of `--list`; null if there was no listing. */
export function listedTests(path: string): string[] | null {
  if (!existsSync(path)) return null;
  return [...readText(path).matchAll(/^(.+): (?:test|benchmark)$/gm)].map(([, name = '']) => name);
}

/** Reads `--logfile`: a verdict, perhaps a message of several lines, and then the test's name. */
export function loggedResults(path: string, names: Set<string> | null): LoggedResult[] {
  const results: LoggedResult[] = [];
  let record = '';
  for (const line of readText(path).split('\n')) {
    record += line;
    // Doctests are not listed. Their names hold spaces, but their verdicts have no message.
    const cut = names ? record.lastIndexOf(' ') : record.indexOf(' ');
    const name = record.slice(cut + 1);
    if (cut < 0 || (names && !names.has(name))) {
      record += '\n';
      continue;
    }
    const [, verdict, message = ''] = /^(\w*):? ?([^]*)/.exec(record.slice(0, cut)) ?? [];
    results.push({
      name,
      state: verdict === 'ok' ? 'passed' : verdict === 'ignored' ? 'skipped' : 'failed',
      message,
    });
    record = '';
  }
  return results;
}

/** The arguments that choose tests, as they were given. */
export const filterArguments = (args: string[]): string =>
  args
    .filter((word, at) =>
      word.startsWith('-') ? FILTER_OPTION.test(word) : !VALUE_OPTION.test(args[at - 1] ?? ''),
    )
    .join(' ');

/** What libtest printed about each failure, which its log leaves out. Several binaries may share a name. */
export function failureTexts(logFile: string): Map<string, string[]> {
  const texts = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const line of textLines(logFile)) {
    const name = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (name) (current = entry(texts, name, () => [])).push('');
    else if (/^(failures:|successes:|stack backtrace:|note: run with)/.test(line)) current = undefined;
    else if (current && (current.at(-1) ?? '').length < MESSAGE_LIMIT)
      current.push(`${current.pop()}${line}\n`);
  }
  return texts;
}
