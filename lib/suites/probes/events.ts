/** The one format that every probe and report reader produces: a line of JSON per event. */
export type ProbeEvent = { unit: string } &
  /** A process, worker or file that has to end. `unit` is unique to it, and all its events carry it. */
  (
    | { type: 'begin'; runner: string; version?: string; cwd: string }
    | { type: 'end' }
    /** The version of a language or plugin that took part. */
    | { type: 'tool'; name: string; version: string }
    | { type: 'filter'; name: string; value: string }
    /** `excluded` is a test file that the runner knows of and did not load. */
    | { type: 'file'; file: string; state: 'loaded' | 'excluded'; reason?: string; filter?: string }
    /** A file whose tests are reported under the file that imported it. */
    | { type: 'imported'; file: string }
    | { type: 'found'; file: string | null; tests: FoundTest[] }
    /** For a test that was not found before, these two also discover and select it. */
    | { type: 'start'; file: string | null; test: string }
    | { type: 'result'; file: string | null; test: string; state: ResultState; message?: string }
    /** Where results arrive late, names the test that a file has reached. It only serves messages. */
    | { type: 'reached'; file: string; test: string }
    /** A failure outside any test: an import, a hook, an unhandled rejection. */
    | { type: 'error'; file: string | null; message: string }
    | { type: 'crash'; file: string | null; message: string }
    /** The runner's internals are not what the probe expects, so there is no answer. */
    | { type: 'unsupported'; message: string }
  );

export interface FoundTest {
  /** Its titles joined with ` > `, or the runner's own id; unique in its file, with ` #2` for a repeat. */
  test: string;
  /** Set if the test will not run. `filter` is the name of a `filter` event. */
  deselected?: { reason: string; filter?: string };
}

export type ResultState =
  'passed' | 'passed_on_retry' | 'failed' | 'skipped' | 'skipped_at_runtime' | 'expected_failure';

/**
 * Names the file that probes append to, each event with one write. A `file` is absolute, or relative to
 * its unit's `cwd`. A test that several units report counts once, and its worst result stands.
 */
export const EVENTS_VARIABLE = 'TEGATE_EVENTS';

/** A probe sets this for the processes that tests start, and stays silent if it finds it set. */
export const NESTED_VARIABLE = 'TEGATE_INSIDE_TEST';
