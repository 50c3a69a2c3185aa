import { posix } from 'node:path';
import { globMatcher } from '../model/globs.ts';
import type { OmissionGroup } from '../model/records.ts';
import type { SuiteRequest } from './contract.ts';
import type { RunContext } from './probes/runner.ts';
import { runners } from './probes/runners.ts';
import { scriptsOf } from './package-scripts.ts';
import type { Cause, Tally } from './tally.ts';

/** The suite's tracked test files in which the run found no test. */
export async function unloadedFiles(
  { suite, otherSuites }: SuiteRequest,
  context: RunContext,
  tally: Tally,
): Promise<OmissionGroup[]> {
  const untested = withoutTests(context.trackedFiles, tally);
  const otherOwners = otherSuites.flatMap(({ files }) => (files ? globMatcher(files) : []));
  const isOwn = suite.files && globMatcher(suite.files);
  const candidates = untested.filter((file) => isOwn?.(file) ?? !otherOwners.some((owns) => owns(file)));
  const causes = isOwn ? new Map<string, Cause>() : await byConvention(suite.run, context, candidates, tally);
  return candidates.flatMap((file) => {
    const seen = tally.files.get(file);
    const excluded = seen?.loaded ? undefined : seen?.excluded;
    if (!isOwn && !excluded && !causes.has(file)) return [];
    const { reason = 'the run never loaded it', filter } = excluded ?? causes.get(file) ?? {};
    const why = seen?.loaded ? 'it defines no tests' : reason;
    return { kind: 'file_not_loaded', file, tests: [], reason: why, ...(filter && { filter }) };
  });
}

function withoutTests(trackedFiles: string[], tally: Tally): string[] {
  const tracked = new Set(trackedFiles);
  const tested = new Set(
    [...tally.files].flatMap(([file, { tests }]) => (file && tests.size > 0 ? file : [])),
  );
  // A compiled test stands for its source, which has the same name in another folder.
  const compiled = new Set([...tested].filter((file) => !tracked.has(file)).map(stem));
  return trackedFiles.filter((file) => !tested.has(file) && !compiled.has(stem(file)));
}

const stem = (file: string): string => posix.parse(file).name;

async function byConvention(
  command: string,
  context: RunContext,
  candidates: string[],
  tally: Tally,
): Promise<Map<string, Cause>> {
  const causes = new Map<string, Cause>();
  const scripts = scriptsOf(command, context.dir);
  for (const runner of runners) {
    const units = [...tally.units.values()].filter((unit) => unit.runner === runner.name);
    const isUnobserved = units.length === 0;
    if (isUnobserved && !(tally.units.size > 0 && scripts.some((script) => runner.command?.test(script))))
      continue;
    const cwds = isUnobserved ? [''] : [...new Set(units.map(({ cwd }) => cwd))];
    const filesWithTests = [...tally.files].flatMap(([file, seen]) =>
      file && seen.runner === runner.name && seen.tests.size > 0 ? file : [],
    );
    const cause = isUnobserved ? { reason: `the command names ${runner.name}, which reported nothing` } : {};
    for (const file of await runner.testFiles({ ...context, cwds, candidates, filesWithTests }))
      causes.set(file, cause);
  }
  return causes;
}
