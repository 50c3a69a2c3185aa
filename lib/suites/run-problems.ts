import type { Suite } from '../model/policy.ts';
import type { Problem } from '../model/records.ts';
import { firstFew, plural } from '../model/wording.ts';
import { describeEnd, type ProcessEnd } from '../system/process.ts';
import { runners } from './probes/runners.ts';
import type { Incident, SeenTest, Tally, Unit } from './tally.ts';

const INCIDENT_LIMIT = 10;

export interface FinishedRun {
  suite: Suite;
  end: ProcessEnd;
  tally: Tally;
  /** Why some of the events could not be read. */
  unreadable: Problem | null;
  /** The end of the command's output. */
  lastOutput: string;
}

export const noAnswer = (code: string, message: string): Problem => ({ code, outcome: 'no_answer', message });
const bad = (code: string, message: string): Problem => ({ code, outcome: 'bad', message });

/** Why a run is no pass, apart from its failing tests. */
export function problemsOf(run: FinishedRun): Problem[] {
  const { end, tally, unreadable } = run;
  const obstacle = obstacleOf(run);
  if (obstacle) return [obstacle];
  const problems = unreadable ? [unreadable] : [...incidentProblems(tally), ...unfinishedProblems(tally)];
  const isExplained = tally.totals.failed > 0 || (problems.length > 0 && !unreadable);
  if (isExplained) return hasTests(tally) ? problems : withOutput(problems, run.lastOutput);
  if (end.how !== 'exited' || end.exitCode !== 0) return [exitProblem(run), ...problems];
  return unreadable || run.suite.runner === 'exit-code'
    ? problems
    : withOutput(emptyRunProblems(run), run.lastOutput);
}

export function workerCrashesOf(tally: Tally): number {
  const crashes = tally.incidents.filter(({ type }) => type === 'crash');
  return Math.max(crashes.length, openUnits(tally).length);
}

/** What kept the run from showing anything about the code. */
function obstacleOf({ suite, end, tally, lastOutput }: FinishedRun): Problem | null {
  if (end.how === 'timed_out') {
    const limit = `${suite.timeoutMs / 1000} s`;
    const during = whileRunning([...tally.units.values()]);
    return noAnswer(
      'timeout',
      `The command was stopped after ${limit}${during}. If it needs longer, raise the suite's timeout.`,
    );
  }
  if (end.how === 'not_started') return noAnswer('command_not_found', `The command ${describeEnd(end)}.`);
  // The shell's codes for a program that is missing or not executable; mocha also exits with its count of failures.
  if (end.how === 'exited' && [126, 127].includes(end.exitCode) && !hasFaults(tally))
    return noAnswer(
      'command_not_found',
      `A program in the command could not be started.${quoted(lastOutput)}`,
    );
  const unsupported = tally.incidents.find(({ type }) => type === 'unsupported');
  return unsupported && tally.totals.failed === 0
    ? noAnswer('unsupported_runner', unsupported.message)
    : null;
}

const hasFaults = (tally: Tally): boolean =>
  tally.totals.failed > 0 || tally.incidents.some(({ type }) => type !== 'unsupported');

function incidentProblems({ incidents }: Tally): Problem[] {
  const describe = ({ type, file, message }: Incident): Problem => {
    const place = file ? ` in ${file}` : '';
    if (type === 'unsupported') return noAnswer('unsupported_runner', message);
    return type === 'crash'
      ? bad('crash', `A test process crashed${place}: ${message}`)
      : bad('error_outside_test', `An error occurred outside any test${place}: ${message}`);
  };
  const distinct = new Map(incidents.map(describe).map((problem) => [problem.message, problem]));
  return [...distinct.values()].slice(0, INCIDENT_LIMIT);
}

function unfinishedProblems(tally: Tally): Problem[] {
  const open = openUnits(tally);
  if (open.length > 0) {
    const names = [...new Set(open.map(({ runner }) => runner || 'The runner'))].join(' and ');
    const files = [...new Set(open.flatMap(({ lastFile }) => lastFile ?? []))];
    const place = whileRunning(open) || (files.length > 0 ? `, last seen in ${listed(files)}` : '');
    const cause = 'Something exited or killed its process, or waited on a promise that never settles.';
    return [bad('ended_early', `${names} stopped before the end of its run${place}. ${cause}`)];
  }
  const unfinished = [...tally.tests()].filter(isUnfinished);
  if (unfinished.length === 0) return [];
  const count = plural(unfinished.length, 'selected test');
  const during = whileRunning([...tally.units.values()]);
  const stop = during && ` The run broke off${during}.`;
  return [bad('tests_unfinished', `${count} never finished: ${listed(unfinished.map(label))}.${stop}`)];
}

function exitProblem({ suite, end, lastOutput }: FinishedRun): Problem {
  const although = suite.runner === 'exit-code' ? '' : ', although no test failed';
  return bad('command_failed', `The command ${describeEnd(end)}${although}.${quoted(lastOutput)}`);
}

function emptyRunProblems({ tally, lastOutput }: FinishedRun): Problem[] {
  if (tally.units.size === 0 && !runners.some(({ emptyRun }) => emptyRun?.test(lastOutput))) {
    const message =
      'The command succeeded, but no test runner reported anything. If it should have started one, check that it does. ' +
      "For a runner that has no probe, set the suite's runner to junit (with report) or tap; for a lint or type check, to exit-code.";
    return [noAnswer('no_events', message)];
  }
  return hasTests(tally) ? [] : [bad('zero_tests', 'The run found no tests.')];
}

const hasTests = (tally: Tally): boolean => !tally.tests().next().done;

/** When a run never gets to its tests, the cause is usually in what it printed. */
const withOutput = (problems: Problem[], output: string): Problem[] =>
  problems.map((problem, index) =>
    index === 0 ? { ...problem, message: problem.message + quoted(output) } : problem,
  );

const openUnits = ({ units }: Tally): Unit[] => [...units.values()].filter(({ ended }) => !ended);

function whileRunning(units: Unit[]): string {
  const running = units
    .flatMap(({ running, reached }) => [
      ...[...running].reverse(),
      ...[...reached.values()].filter(isUnfinished),
    ])
    .map(label);
  return running.length > 0 ? `, while running ${listed(running)}` : '';
}

const isUnfinished = ({ state }: SeenTest): boolean => state === 'unfinished';
const label = ({ file, name }: SeenTest): string => `"${name}"${file ? ` (${file})` : ''}`;
const listed = (items: string[]): string => firstFew(items, 3).join(', ');
const quoted = (output: string): string => (output ? ` Its output ends:\n${output}` : '');
