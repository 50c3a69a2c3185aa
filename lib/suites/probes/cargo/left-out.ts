import { dirname, join, resolve } from 'node:path';
import type { ProbeEvent } from '../events.ts';
import { isFixture, readText } from '../native/sources.ts';
import type { RunContext } from '../runner.ts';
import type { CargoContext } from './binary-events.ts';
import { readToml } from './configured-runners.ts';
import { hasDoctests } from './outline.ts';
import { ancestors, type DeclaredTest, type RustSources } from './sources.ts';

interface Manifest {
  lib: { path?: string; doctest?: boolean; 'crate-type'?: string[] };
}

export const isManifest = (file: string): boolean => /(^|\/)Cargo\.toml$/.test(file) && !isFixture(file);

/** The tests that a file declares, if it belongs to a crate. */
export function fileTests(
  { dir, trackedFiles }: RunContext,
  sources: RustSources,
): (file: string) => DeclaredTest[] {
  const packages = new Set(trackedFiles.filter(isManifest).map((file) => dirname(join(dir, file))));
  return (name) => {
    const file = join(dir, name);
    if (!name.endsWith('.rs') || isFixture(name) || !ancestors(file).some((folder) => packages.has(folder)))
      return [];
    return sources.tests({ file, path: [], gates: [] });
  };
}

/** Tests that went into no binary: other members of a workspace, other targets, files that no `mod` names. */
export function* uncoveredEvents(
  unit: string,
  context: RunContext,
  { sources, covered }: CargoContext,
  filesWithDoctests: Set<string>,
): Generator<ProbeEvent> {
  const reason = 'it is in no test binary that the command ran';
  const testsOf = fileTests(context, sources);
  for (const name of context.trackedFiles) {
    const file = join(context.dir, name);
    const tests = covered.has(file)
      ? []
      : testsOf(name).map((test) => ({ test: test.name, deselected: { reason } }));
    if (tests.length === 0) continue;
    // A file whose doctests ran counts as loaded, so its other tests have to be named.
    yield filesWithDoctests.has(file)
      ? { unit, type: 'found', file, tests }
      : { unit, type: 'file', file, state: 'excluded', reason };
  }
}

/** Options such as `--lib` and `--all-targets` leave a package's doctests out without a word. */
export function* skippedDoctestEvents(
  unit: string,
  { dir, trackedFiles }: RunContext,
  documentedRoots: string[],
  { sources, covered }: CargoContext,
): Generator<ProbeEvent> {
  const cause = { reason: 'the command does not run its doctests', filter: 'doctests=off' };
  for (const manifest of trackedFiles.filter(isManifest).map((file) => join(dir, file))) {
    const { lib = {} } = readToml<Manifest>(manifest);
    const root = resolve(dirname(manifest), lib.path ?? 'src/lib.rs');
    const isLinkable =
      lib['crate-type']?.some((type) => ['lib', 'rlib', 'proc-macro'].includes(type)) ?? true;
    if (lib.doctest === false || !isLinkable || documentedRoots.includes(root)) continue;
    for (const { file, gates } of sources.crate(root)) {
      if (sources.isForeign(gates) || !hasDoctests(readText(file))) continue;
      yield covered.has(file)
        ? { unit, type: 'found', file, tests: [{ test: 'doctests', deselected: cause }] }
        : { unit, type: 'file', file, state: 'excluded', reason: cause.reason };
    }
  }
}
