import { join, resolve } from 'node:path';
import type { ProbeEvent } from '../events.ts';
import type { RecordedRun } from '../native/recorded-runs.ts';
import type { CargoContext } from './binary-events.ts';
import { filterArguments, listedTests, loggedResults } from './libtest.ts';

const DOCTEST_NAME = /^(.+?) - (?:(.*) )?\(line (\d+)\)/;

/** The root file of the crate that rustdoc tested. */
export const documentedRoot = ({ cwd, args }: RecordedRun): string =>
  resolve(cwd, args.find((argument) => argument.endsWith('.rs')) ?? '');

/** The events of one run of rustdoc. A doctest is named by its item, since its line moves with every edit. */
export function* doctestEvents(run: RecordedRun, context: CargoContext): Generator<ProbeEvent> {
  const unit = run.folder;
  const filter = filterArguments(run.args.filter((_, at) => run.args[at - 1] === '--test-args'));
  if (filter) yield { unit, type: 'filter', name: 'name', value: filter };
  const logged = loggedResults(join(run.folder, 'results'), null);
  const results = new Map(logged.map((result) => [result.name, result]));
  const names = new Set([...(listedTests(join(run.folder, 'discovered')) ?? []), ...results.keys()]);
  const doctests = [...names].map((name) => {
    const [, file = documentedRoot(run), item = '', line] = DOCTEST_NAME.exec(name) ?? [];
    return { name, file: resolve(run.cwd, file), title: `doctest ${item}`.trim(), line: Number(line) };
  });

  const repeats = new Map<string, number>();
  for (const { name, file, title } of doctests.sort((a, b) => a.line - b.line)) {
    const count = (repeats.get(file + title) ?? 0) + 1;
    repeats.set(file + title, count);
    const test = count > 1 ? `${title} #${count}` : title;
    const state = results.get(name)?.state;
    const deselected = { reason: 'name_filter', filter: 'name' };
    if (!state) yield { unit, type: 'found', file, tests: [{ test, deselected }] };
    else
      yield {
        unit,
        type: 'result',
        file,
        test,
        state,
        message: state === 'failed' ? context.failureText(name) : '',
      };
  }
  if (run.status && !logged.some(({ state }) => state === 'failed'))
    yield {
      unit,
      type: 'error',
      file: documentedRoot(run),
      message: `rustdoc exited with code ${run.status}.`,
    };
  if (run.status !== null) yield { unit, type: 'end' };
}
