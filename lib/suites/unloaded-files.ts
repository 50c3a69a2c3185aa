import { posix } from 'node:path';
import { globMatcher } from '../model/globs.ts';
import type { Suite } from '../model/policy.ts';
import type { OmissionGroup } from '../model/records.ts';
import type { SuiteRequest } from './contract.ts';
import { scriptsOf } from './package-scripts.ts';
import type { RunContext } from './probes/runner.ts';
import { runners } from './probes/runners.ts';
import { entry, type Cause, type Tally } from './tally.ts';

/** The suite's tracked test files in which the run found no test. */
export async function unloadedFiles(
  { suite, otherSuites }: SuiteRequest,
  context: RunContext,
  tally: Tally,
): Promise<OmissionGroup[]> {
  const tested = testedFiles(context.trackedFiles, tally);
  const isOwn = suite.files && globMatcher(suite.files);
  const otherOwners = otherSuites.map((other) =>
    globMatcher(other.files ?? pathArguments(other, suite, context.dir)),
  );
  const candidates = context.trackedFiles.filter(
    (file) =>
      !tested.has(file) &&
      !tally.imported.has(file) &&
      (isOwn?.(file) ?? !otherOwners.some((owns) => owns(file))),
  );
  const causes = isOwn ? null : await byConvention(suite, { ...context, candidates }, tested, tally);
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

/** The paths that only another suite's command gives to its runner, as globs: `mocha test/integration`. */
function pathArguments(other: Suite, own: Suite, dir: string): string[] {
  const wordsOf = ({ run }: Suite): string[] =>
    scriptsOf(run, dir)
      .flatMap((script) => script.split(/[;&|]/))
      .filter((command) => runners.some((runner) => runner.command?.test(command)))
      .flatMap((command) =>
        command
          .replace(/--\S*(ignore|exclude)\S*?[ =]+\S+/gi, '')
          .trim()
          .split(/[\s'"]+/)
          .slice(1),
      );
  const shared = new Set(wordsOf(own));
  return wordsOf(other)
    .filter((word) => /^\.?\/?[\w@*]/.test(word) && !shared.has(word))
    .flatMap((word) => [word, posix.join(word, '**')]);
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
