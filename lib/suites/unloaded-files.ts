import { posix } from 'node:path';
import { globMatcher } from '../model/globs.ts';
import type { Suite } from '../model/policy.ts';
import type { OmissionGroup } from '../model/records.ts';
import type { SuiteRequest } from './contract.ts';
import { filesOfOthers } from './other-suites.ts';
import { scriptsOf } from './package-scripts.ts';
import type { RunContext } from './probes/runner.ts';
import { runners } from './probes/runners.ts';
import { entry, type Cause, type Tally } from './tally.ts';

/** The suite's tracked test files in which the run found no test. */
export async function unloadedFiles(
  { suite: given, otherSuites }: SuiteRequest,
  context: RunContext,
  tally: Tally,
): Promise<OmissionGroup[]> {
  // Globs that match nothing, as after a typo or a move, must not switch the comparison off.
  const isAstray = given.files?.length && !context.trackedFiles.some(globMatcher(given.files));
  const suite = isAstray ? { ...given, files: null } : given;
  const tested = testedFiles(context.trackedFiles, tally);
  const untested = context.trackedFiles.filter((file) => !tested.has(file) && !tally.imported.has(file));
  const foreign = suite.files ? null : await filesOfOthers(suite, otherSuites, untested, context);
  const candidates = untested.filter(suite.files ? globMatcher(suite.files) : (file) => !foreign?.has(file));
  const causes = suite.files ? null : await byConvention(suite, { ...context, candidates }, tested, tally);
  return candidates.flatMap((file) => {
    const seen = tally.files.get(file);
    const excluded = seen?.loaded ? undefined : seen?.excluded;
    if (causes && !causes.has(file) && !excluded) return [];
    const { reason = 'the run never loaded it', filter } = excluded ?? causes?.get(file) ?? {};
    const why = seen?.loaded ? 'it defines no tests' : reason;
    return { kind: 'file_not_loaded', file, tests: [], reason: why, ...(filter && { filter }) };
  });
}

/** The files that had tests, each with its runner. A compiled file stands for its source. */
function testedFiles(trackedFiles: string[], tally: Tally): Map<string, string> {
  const tracked = new Set(trackedFiles);
  const byStem = new Map<string, string[]>();
  for (const file of trackedFiles) entry(byStem, stem(file), () => []).push(file);
  const tested = new Map<string, string>();
  for (const [file, { tests, runner }] of tally.files) {
    if (!file || tests.size === 0) continue;
    tested.set(file, runner);
    if (!tracked.has(file))
      for (const source of closest(file, byStem.get(stem(file)) ?? [])) tested.set(source, runner);
  }
  return tested;
}

const stem = (file: string): string => posix.parse(file).name;

/** Those of the namesakes whose folders differ least from the file's. */
function closest(file: string, namesakes: string[]): string[] {
  const folders = (path: string): string[] => path.split('/').slice(0, -1);
  const own = folders(file);
  const scores = namesakes.map((other) =>
    folders(other).reduce((score, name) => score + (own.includes(name) ? 2 : -1), 0),
  );
  const best = Math.max(...scores);
  return namesakes.filter((_, index) => scores[index] === best);
}

async function byConvention(
  suite: Suite,
  context: RunContext & { candidates: string[] },
  tested: Map<string, string>,
  tally: Tally,
): Promise<Map<string, Cause>> {
  const causes = new Map<string, Cause>();
  const scripts = tally.units.size > 0 && suite.runner === 'auto' ? scriptsOf(suite.run, context.dir) : [];
  const loaded = new Set([...tally.files].flatMap(([file, seen]) => (file && seen.loaded ? file : [])));
  for (const runner of runners) {
    const units = [...tally.units.values()].filter((unit) => unit.runner === runner.name);
    const isObserved = units.length > 0;
    if (!isObserved && !scripts.some((script) => runner.command?.test(script))) continue;
    const cwds = isObserved ? [...new Set(units.map(({ cwd }) => cwd))] : [''];
    const filesWithTests = [...tested].flatMap(([file, name]) => (name === runner.name ? file : []));
    const cause = isObserved ? {} : { reason: `the command names ${runner.name}, which reported nothing` };
    for (const file of await runner.testFiles({ ...context, cwds, filesWithTests, loaded }))
      causes.set(file, cause);
  }
  return causes;
}
