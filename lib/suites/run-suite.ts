import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../model/records.ts';
import { GateError } from '../system/errors.ts';
import { runProcess, type ProcessEnd } from '../system/process.ts';
import { makeScratchDir } from '../system/strays.ts';
import { CheckoutPaths } from './checkout-paths.ts';
import type { SuiteRequest, SuiteRun } from './contract.ts';
import { EventFile } from './event-file.ts';
import { lateEvents, prepareObservers } from './observers.ts';
import type { ReportContext } from './reports/index.ts';
import { noAnswer, problemsOf, workerCrashesOf } from './run-problems.ts';
import { appendToLog, logDigest, logTail } from './suite-log.ts';
import { Tally } from './tally.ts';
import * as summary from './tally-summary.ts';
import { unloadedFiles } from './unloaded-files.ts';

const PROGRESS_INTERVAL_MS = 250;

interface Execution {
  /** null: the command was never started. */
  end: ProcessEnd | null;
  unreadable: Problem | null;
}

/** Runs one suite in a checkout and accounts for every test. Aborting throws the signal's reason. */
export async function runSuite(request: SuiteRequest): Promise<SuiteRun> {
  const { suite, trackedFiles, signal, logFile } = request;
  const workDir = makeScratchDir();
  const stdoutFile = suite.runner === 'tap' && !suite.report ? join(workDir, 'stdout') : logFile;
  try {
    const dir = realpathSync(request.dir);
    return await runIn(request, { suite, dir, trackedFiles, workDir, signal, stdoutFile });
  } finally {
    rmSync(workDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function runIn(request: SuiteRequest, context: ReportContext): Promise<SuiteRun> {
  const { suite, logFile } = request;
  const paths = new CheckoutPaths(context.dir);
  const tally = new Tally(paths);
  const startedAt = new Date().toISOString();
  const { end, unreadable } = await execute(request, context, tally);
  const finishedAt = new Date().toISOString();
  tally.settle();

  const evidence = suite.runner === 'auto' ? 'probe' : suite.runner;
  const inventory = summary.inventoryOf(tally);
  const lastOutput = end ? paths.message(await logTail(logFile)) : '';
  // A report need not name files, so only one that does can show that some are missing.
  const namesFiles =
    evidence === 'probe' || inventory.some(({ file }) => file && request.trackedFiles.includes(file));
  const receipt: SuiteRun['receipt'] = {
    suite: suite.name,
    command: suite.run,
    evidence,
    runners: summary.runnersOf(tally),
    counts: summary.countsOf(tally, evidence),
    workerCrashes: end?.how === 'timed_out' ? 0 : workerCrashesOf(tally),
    exitCode: end?.how === 'exited' ? end.exitCode : null,
    filters: summary.filtersOf(tally),
    ...(evidence === 'exit-code'
      ? { selectionDigest: null, executionDigest: null }
      : summary.digestsOf(inventory)),
    startedAt,
    finishedAt,
    logDigest: end && (await logDigest(logFile)),
    problems: end ? problemsOf({ suite, end, tally, unreadable, lastOutput }) : [unreadable ?? []].flat(),
    failures: tally.failures,
    omissions: [
      ...summary.omittedTests(tally),
      ...(namesFiles ? await unloadedFiles(request, context, tally) : []),
    ],
  };
  return { receipt, tools: tally.tools, inventory };
}

async function execute(request: SuiteRequest, context: ReportContext, tally: Tally): Promise<Execution> {
  const { suite, logFile, signal } = request;
  const { dir: cwd, stdoutFile } = context;
  const events = new EventFile(join(context.workDir, 'events.jsonl'), (event) => tally.add(event));
  const timer = followProgress(events, tally, request.onProgress);
  let end: ProcessEnd | null = null;
  try {
    const env = await prepareObservers(context, request.env, events.path);
    const { run: command, timeoutMs } = suite;
    end = await runProcess({ command, cwd, env, stdoutFile, stderrFile: logFile, timeoutMs, signal });
    if (stdoutFile !== logFile) await appendToLog(logFile, stdoutFile);
    events.drain();
    for await (const event of lateEvents(context)) tally.add(event);
    const damage = 'The record of test events is cut short or garbled, perhaps by a full disk.';
    return { end, unreadable: events.isDamaged ? noAnswer('events_damaged', damage) : null };
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof GateError)) throw error;
    return { end, unreadable: noAnswer('report_unreadable', `${error.message} ${error.next}`.trim()) };
  } finally {
    clearInterval(timer);
    events.close();
  }
}

function followProgress(events: EventFile, tally: Tally, onProgress: (text: string) => void): NodeJS.Timeout {
  let shown = '';
  return setInterval(() => {
    events.drain();
    const text = summary.progressText(tally);
    if (text !== shown) onProgress((shown = text));
  }, PROGRESS_INTERVAL_MS);
}
