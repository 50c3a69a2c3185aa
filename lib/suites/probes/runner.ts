import type { ProbeEvent } from './events.ts';

export interface RunContext {
  /** The checkout, as a real path. */
  dir: string;
  trackedFiles: string[];
  /** An empty folder outside the checkout, shared by all runners and removed after the run. */
  workDir: string;
  /** The command's stdout alone, for a `tap` suite with no `report`; otherwise the whole log. */
  stdoutFile: string;
  signal: AbortSignal;
}

export interface ConventionContext extends RunContext {
  /** The folders that this runner began in, relative to the checkout; `''` is its root. */
  cwds: string[];
  /** The tracked files in which no runner found a test, and which no other suite names. */
  candidates: string[];
  /** The files in which this runner found tests. */
  filesWithTests: string[];
  /** The files that any runner loaded, with or without tests. */
  loaded: Set<string>;
}

export type Events = Iterable<ProbeEvent> | AsyncIterable<ProbeEvent>;

/** A test runner that can be observed through an opaque command. */
export interface Runner {
  /** As in its `begin` events. */
  name: string;
  /** Matches a shell command that starts it. If it then reports nothing, its test files are omissions. */
  command?: RegExp;
  /** Matches what it prints when it finds no test file, if it then starts nothing that a probe could see. */
  emptyRun?: RegExp;
  /** The variables to set so that its probe loads. Called for every suite, so it must be cheap. */
  inject?(env: NodeJS.ProcessEnv, context: RunContext): NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv>;
  /** Turns raw output in `workDir` into events. Called after every run, a killed one too. */
  collect?: (context: RunContext) => Events;
  /** The candidates that are its test files by convention: no helpers, fixtures or other runners' files. */
  testFiles(context: ConventionContext): string[] | Promise<string[]>;
}
