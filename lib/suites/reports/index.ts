import type { Suite } from '../../model/policy.ts';
import type { Events, RunContext } from '../probes/runner.ts';

export interface ReportContext extends RunContext {
  suite: Suite;
  /** The command's stdout alone, for a `tap` suite with no `report`; otherwise the whole log. */
  stdoutFile: string;
}

/** Either step may throw a GateError, which becomes a problem without an answer. */
export interface ReportReader {
  /** Before the run: removes the reports of earlier runs. */
  clear(context: ReportContext): void | Promise<void>;
  read(context: ReportContext): Events;
}

export const reportReaders: Partial<Record<Suite['runner'], ReportReader>> = {};
