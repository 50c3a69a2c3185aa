import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { ProbeEvent } from '../events.ts';
import type { RecordedRun } from '../native/recorded-runs.ts';
import { readText } from '../native/sources.ts';
import { filterArguments, listedTests, loggedResults } from './libtest.ts';
import { ancestors, type Module, type RustSources } from './sources.ts';

/** What the runs of one suite share. */
export interface CargoContext {
  sources: RustSources;
  /** The files that went into some test binary, or were kept out of it by `cfg`. */
  covered: Set<string>;
  failureText: (test: string) => string;
}

/** The events of one test binary. Each test belongs to the file of its module. */
export function* binaryEvents(run: RecordedRun, context: CargoContext): Generator<ProbeEvent> {
  const unit = run.folder;
  const compiled = compiledFiles(run);
  const [root] = compiled;
  if (!root) {
    yield {
      unit,
      type: 'unsupported',
      message: `cargo left no list of the sources of ${basename(run.program)}.`,
    };
    return;
  }
  const modules = context.sources.crate(root);
  for (const file of [...compiled, ...modules.map((module) => module.file)]) context.covered.add(file);
  const discovered = listedTests(join(run.folder, 'discovered'));
  if (!discovered) {
    yield* ownHarnessEvents(run, root);
    return;
  }

  const filter = filterArguments(run.args);
  if (filter) yield { unit, type: 'filter', name: 'name', value: filter };
  const selected = new Set(listedTests(join(run.folder, 'selected')) ?? discovered);
  const fileOf = moduleFinder(
    modules.filter(({ file }) => compiled.has(file)),
    root,
  );
  for (const test of discovered) {
    const deselected = selected.has(test) ? undefined : { reason: 'name_filter', filter: 'name' };
    yield { unit, type: 'found', file: fileOf(test), tests: [{ test, deselected }] };
  }
  yield* gatedEvents(unit, modules, discovered, context.sources);

  const results = loggedResults(join(run.folder, 'results'), selected);
  for (const { name: test, state, message } of results) {
    const text = (state === 'failed' && context.failureText(test)) || message;
    yield { unit, type: 'result', file: fileOf(test), test, state, message: text };
  }
  const hasFailure = results.some(({ state }) => state === 'failed');
  if (run.status === 0 && !existsSync(join(run.folder, 'results')))
    yield { unit, type: 'unsupported', message: 'This Rust test harness wrote no log of its results.' };
  if (run.status && !hasFailure)
    yield { unit, type: 'crash', file: root, message: `The test binary exited with code ${run.status}.` };
  if (run.status !== null && (run.status !== 0 || results.length === selected.size))
    yield { unit, type: 'end' };
}

/** A target with `harness = false` tells nothing but its exit code, so it is one test. */
function* ownHarnessEvents(
  { folder: unit, cwd, program, status }: RecordedRun,
  file: string,
): Generator<ProbeEvent> {
  if (status !== null && !/harness["']?\s*=\s*false/.test(readText(join(cwd, 'Cargo.toml'))))
    yield {
      unit,
      type: 'unsupported',
      message: `The test harness of ${basename(program)} is not a known libtest.`,
    };
  const test = 'main';
  yield { unit, type: 'start', file, test };
  if (status === null) return;
  const message = `It exited with code ${status}.`;
  yield { unit, type: 'result', file, test, state: status === 0 ? 'passed' : 'failed', message };
  yield { unit, type: 'end' };
}

/** The tests in the source that a `cfg`, such as a feature, kept out of the binary. */
function* gatedEvents(
  unit: string,
  modules: Module[],
  listed: string[],
  sources: RustSources,
): Generator<ProbeEvent> {
  // An attribute such as rstest turns one function into a module of cases.
  const present = new Set(listed.flatMap(prefixes));
  const macros = sources.testMacros(modules);
  for (const module of modules) {
    for (const { name: test, gate } of sources.tests(module, macros)) {
      if (!gate || present.has(test) || present.has(test.replaceAll('r#', ''))) continue;
      const deselected = {
        reason: gate.includes('feature') ? 'feature_gate' : 'cfg_gate',
        filter: `cfg=${gate}`,
      };
      yield { unit, type: 'found', file: module.file, tests: [{ test, deselected }] };
    }
  }
}

function moduleFinder(modules: Module[], root: string): (test: string) => string {
  const files = new Map(modules.map(({ path, file }) => [path.join('::'), file]));
  return (test) =>
    prefixes(test)
      .slice(1)
      .map((path) => files.get(path))
      .find(Boolean) ?? root;
}

/** `a::b::c`, `a::b` and `a`. */
const prefixes = (name: string): string[] =>
  name.split('::').map((_, dropped, parts) => parts.slice(0, parts.length - dropped).join('::'));

/** From the dependency file that rustc writes: the crate's root first, relative to the workspace. */
function compiledFiles({ folder, cwd }: RecordedRun): Set<string> {
  const targets = readText(join(folder, 'sources')).matchAll(/^([^#\n].*):$/gm);
  const files = [...targets].map(([, file = '']) => file.replaceAll('\\ ', ' '));
  const bases = ancestors(cwd).filter((base) => existsSync(resolve(base, files[0] ?? '')));
  const workspace = bases.find((base) => resolve(base, files[0] ?? '').startsWith(cwd)) ?? bases[0] ?? cwd;
  return new Set(files.map((file) => resolve(workspace, file)));
}
