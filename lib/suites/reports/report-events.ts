import { stripVTControlCharacters } from 'node:util';
import { GateError } from '../../system/errors.ts';
import { CheckoutPaths } from '../checkout-paths.ts';
import type { ProbeEvent, ResultState } from '../probes/events.ts';
import type { RunContext } from '../probes/runner.ts';
import type { Report } from './report-files.ts';

export const MESSAGE_LIMIT = 2000;

export type ReportEntry =
  /** `titles` runs from the outermost group to the test; one of them may be its file. */
  | { type: 'test'; file?: string; titles: string[]; state: ResultState; message: string }
  | { type: 'error'; message: string }
  /** Why the report is not to be trusted, worded to follow its title. */
  | { type: 'flaw'; message: string };

export type ReportFormat = (path: string) => Iterable<ReportEntry>;

/** Without colours and control characters, which XML forbids and runners write all the same. */
export const plainText = (text: string): string =>
  stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '');

/** Reads every report, so that no failure is lost, and then throws the first flaw. */
export function* reportEvents(
  unit: string,
  format: ReportFormat,
  reports: Report[],
  { dir, trackedFiles }: RunContext,
): Generator<ProbeEvent> {
  const tracked = new Set(trackedFiles);
  const paths = new CheckoutPaths(dir);
  const repeats = new Map<string, number>();
  let flaw: string | undefined;
  yield { unit, type: 'begin', runner: unit, cwd: dir };
  for (const { path, title } of reports) {
    for (const entry of format(path)) {
      if (entry.type === 'flaw') flaw ??= `${title} ${entry.message}.`;
      else if (entry.type === 'error') yield { unit, type: 'error', file: null, message: entry.message };
      else {
        const titles = entry.titles.map((text) => paths.text(text).replace(/\s+/g, ' ').trim());
        const groups = titles.slice(0, -1);
        const file = entry.file
          ? paths.file(entry.file)
          : (groups.find((group) => tracked.has(group)) ?? null);
        const name = [
          ...groups.filter((group) => group && group !== file),
          titles.at(-1) || '(unnamed)',
        ].join(' > ');
        const count = (repeats.get(`${file}\0${name}`) ?? 0) + 1;
        repeats.set(`${file}\0${name}`, count);
        const test = count > 1 ? `${name} #${count}` : name;
        yield { unit, type: 'result', file, test, state: entry.state, message: entry.message };
      }
    }
  }
  yield { unit, type: 'end' };
  if (flaw) throw new GateError('no_answer', flaw, "See the suite's log for how the runner ended.");
}
