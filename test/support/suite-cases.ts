import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'chai';
import { runSuite } from '../../lib/suites/run-suite.ts';
import { Sandbox } from './sandbox.ts';

export interface SuiteCase {
  /** All of them count as tracked. */
  files?: Record<string, unknown>;
  run?: string;
  /** Further fields of the Suite, such as `runner`, `report`, `files`, `env` and `timeoutMs`. */
  suite?: object;
  otherSuites?: object[];
  /** The checkout's name. */
  folder?: string;
  /** Folders to put on PATH. */
  path?: string[];
  env?: Record<string, string>;
  /** Runs after the files were written and listed. */
  prepare?: (folder) => void;
  signal?: AbortSignal;
  /** discovered/passed/failed/skipped, as in `4/3/0/1`; `-` stands for null. */
  counts?: string;
  /** Every kind of omission. Default: none. */
  omissions?: string[];
  /** Every problem code, or a pattern for them where a race in the runner decides. Default: none. */
  problems?: string[] | RegExp;
  /** Has to match a problem's or a failure's message. */
  message?: RegExp;
  check?: (run) => void;
}

const suiteWith = (fields) => ({
  ...{ name: 'unit', env: {}, runner: 'auto', report: null, files: null, timeoutMs: 100_000, definition: '' },
  ...fields,
});

/** Runs one case in a new sandbox. Gives the SuiteRun, with its `log`, `progress` and `folder`. */
export async function runCase(given: SuiteCase) {
  const sandbox = new Sandbox();
  const folder = sandbox.folder(given.folder ?? 'project').write(given.files ?? {});
  const trackedFiles = readdirSync(folder.path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder.path, join(entry.parentPath, entry.name)));
  given.prepare?.(folder);
  const logFile = join(sandbox.root, 'suite.log');
  const progress = [];
  const request = {
    suite: suiteWith({ run: given.run, ...given.suite }),
    otherSuites: (given.otherSuites ?? []).map(suiteWith),
    dir: folder.path,
    trackedFiles,
    env: {
      ...sandbox.env,
      CI: 'true',
      PATH: [...(given.path ?? []), sandbox.env.PATH].join(':'),
      ...given.env,
    },
    logFile,
    signal: given.signal ?? new AbortController().signal,
    onProgress: (text) => progress.push(text),
  };
  const run = await runSuite(request);
  return {
    ...run,
    request,
    folder,
    progress,
    log: run.receipt.logDigest ? readFileSync(logFile, 'utf8') : '',
  };
}

/** One test for each row. A row's fields replace the defaults, but its `files` add to them. */
export function suiteCases(defaults: SuiteCase, table: Record<string, SuiteCase>) {
  for (const [title, row] of Object.entries(table)) {
    it(title, async () => {
      const given = { ...defaults, ...row, files: { ...defaults.files, ...row.files } };
      const run = await runCase(given);
      const { counts, omissions, problems, failures } = run.receipt;
      const shown = [counts.discovered, counts.passed, counts.failed, counts.skipped];
      const details = `${JSON.stringify({ problems, failures, omissions }, null, 1)}\n${run.log.slice(-3000)}`;
      const codes = distinct(problems.map(({ code }) => code));
      if (given.problems instanceof RegExp) expect(codes.join(), details).to.match(given.problems);
      expect(
        {
          counts: given.counts && shown.map((count) => count ?? '-').join('/'),
          omissions: distinct(omissions.map(({ kind }) => kind)),
          problems: codes,
        },
        details,
      ).to.deep.equal({
        counts: given.counts,
        omissions: distinct(given.omissions),
        problems: given.problems instanceof RegExp ? codes : distinct(given.problems),
      });
      if (problems.length === 0) expectReconciled(run.receipt);
      if (given.message)
        expect([...problems, ...failures].map(({ message }) => message).join('\n')).to.match(given.message);
      given.check?.(run);
    });
  }
}

const distinct = (items = []) => [...new Set(items)].sort();

function expectReconciled({ counts, selectionDigest, executionDigest, workerCrashes }) {
  expect([counts.started, counts.completed]).to.deep.equal([counts.selected, counts.selected]);
  expect(executionDigest).to.equal(selectionDigest);
  expect(workerCrashes).to.equal(0);
}
