import type { Suite } from '../../model/policy.ts';
import type { Events, RunContext } from '../probes/runner.ts';
import { junitEntries } from './junit.ts';
import { reportEvents, type ReportFormat } from './report-events.ts';
import { clearReports, freshReports } from './report-files.ts';
import { tapEntries } from './tap.ts';

export interface ReportContext extends RunContext {
  suite: Suite;
}

/** Either step may throw a GateError, which becomes a problem without an answer. */
export interface ReportReader {
  /** Before the run: removes the reports of earlier runs. */
  clear(context: ReportContext): void | Promise<void>;
  read(context: ReportContext): Events;
}

const readerOf = (name: string, format: ReportFormat): ReportReader => ({
  clear(context) {
    if (context.suite.report) clearReports(context.suite.report, context);
  },
  read(context) {
    const { suite, stdoutFile } = context;
    const output = { path: stdoutFile, title: "The command's output" };
    return reportEvents(name, format, suite.report ? freshReports(suite.report, context) : [output], context);
  },
});

export const reportReaders: Partial<Record<Suite['runner'], ReportReader>> = {
  junit: readerOf('junit', junitEntries),
  tap: readerOf('tap', tapEntries),
};
