import type { FoundTest } from '../events.ts';
import { enterTests } from './nesting.ts';
import {
  filterFlags,
  isFiltered,
  isFilteredByName,
  isSuite,
  messageOf,
  stateOf,
  titlesOf,
  type Test,
} from './node-test-model.ts';
import { unsupported } from './patch.ts';
import { describeError, testNamer, Unit } from './unit.ts';

interface Entry {
  file: string | null;
  name: string;
  /** Skipped or todo from the start. */
  declared: boolean;
  /** Kept here, since a filtered suite forgets them. */
  children: Test[];
  announced: boolean;
}

/** The tests of one process. */
export class NodeTestRun {
  private readonly unit = new Unit().begin('node:test', process.versions.node);
  private readonly open = new Map<Test, Entry>();
  private readonly nameTest = testNamer();
  private readonly known = new WeakSet<Test>();
  private readonly definers = new Set<string>();
  private readonly placeholders = new Set<Test>();
  private readonly flags = filterFlags();
  private unannounced: Test[] = [];
  private hasOnly = false;
  private hasFailed = false;
  private uncaught: unknown;
  private root?: Test;

  constructor(private readonly file: string | null = null) {
    enterTests();
    this.unit.filters(this.flags);
    if (file) this.unit.emit({ type: 'file', file, state: 'loaded' });
    process.on('uncaughtExceptionMonitor', (error) => (this.uncaught = error));
    process.on('exit', (code) => this.exit(code));
  }

  add(test: Test): void {
    this.root = test.root;
    this.known.add(test);
    this.hasOnly ||= Boolean(test.only) && 'filtered' in test;
    const file =
      this.file ?? test.root.entryFile ?? this.open.get(test.parent ?? test)?.file ?? test.loc?.file ?? null;
    const children = [...test.subtests];
    const name =
      isSuite(test) && children.length > 0 ? titlesOf(test).join(' > ') : this.nameTest(file, titlesOf(test));
    const declared = test.skipped || Boolean(test.isTodo);
    this.open.set(test, { file, name, declared, children, announced: false });
    if (!isSuite(test)) this.unannounced.push(test);
    const definer = test.loc?.file;
    if (definer && definer !== file && !this.definers.has(definer)) {
      this.definers.add(definer);
      this.unit.queue({ type: 'imported', file: definer });
    }
  }

  addPlaceholder(test: Test): void {
    this.placeholders.add(test);
    this.known.add(test);
    this.unit.emit({ type: 'file', file: test.name, state: 'loaded' });
  }

  start(test: Test): void {
    const entry = this.open.get(test);
    if (!entry || isFiltered(test)) return;
    // Under a filter, whether a test is selected shows only when its turn comes.
    if (!this.hasOnly && Object.keys(this.flags).length === 0) this.announce();
    this.unit.emit({ type: 'start', file: entry.file, test: entry.name });
    entry.announced = true;
  }

  finish(test: Test): void {
    if (this.placeholders.delete(test) && test.error) this.fail(test.name, messageOf(test));
    const entry = this.open.get(test);
    if (!entry) return;
    const { file, name } = entry;
    if (isFiltered(test)) return this.deselect(test, this.filterOf(test));
    this.open.delete(test);
    if (isSuite(test) && !test.passed && !test.isTodo) {
      if (test.error?.failureType !== 'subtestsFailed') this.fail(file, `${name}: ${messageOf(test)}`);
      return;
    }
    // The body of a skipped suite is never called, so the suite stands for its tests.
    if (isSuite(test) && !(entry.declared && entry.children.length === 0)) return;
    const state = stateOf(test, entry.declared);
    this.hasFailed ||= state === 'failed';
    const message = state === 'failed' ? messageOf(test) : (test.message ?? undefined);
    this.unit.emit({ type: 'result', file, test: name, state, message });
  }

  private deselect(test: Test, deselected: FoundTest['deselected']): void {
    const entry = this.open.get(test);
    if (!entry) return;
    const { file, name, children, announced } = entry;
    this.open.delete(test);
    if (children.length > 0) children.forEach((child) => this.deselect(child, deselected));
    else if (announced)
      this.unit.queue({
        type: 'result',
        file,
        test: name,
        state: 'skipped_at_runtime',
        message: deselected?.reason,
      });
    else this.unit.queue({ type: 'found', file, tests: [{ test: name, deselected }] });
  }

  private filterOf(test: Test): FoundTest['deselected'] {
    const flag = Object.keys(this.flags).find((name) => /pattern|tag/.test(name));
    if (isFilteredByName(test) || (flag && !this.hasOnly && !this.flags['test-only']))
      return { reason: 'name filter', filter: flag };
    this.unit.filters({ 'test-only': true });
    return { reason: 'it is not marked only', filter: 'test-only' };
  }

  private announce(): void {
    for (const test of this.unannounced.splice(0)) {
      const entry = this.open.get(test);
      if (!entry || entry.announced || isFiltered(test)) continue;
      entry.announced = true;
      this.unit.queue({ type: 'found', file: entry.file, tests: [{ test: entry.name }] });
    }
  }

  private fail(file: string | null, message: string): void {
    this.hasFailed = true;
    this.unit.emit({ type: 'error', file, message });
  }

  private exit(code: number): void {
    const { root } = this;
    this.announce();
    if (root?.subtests.some((test) => !this.known.has(test) && test.constructor.name !== 'FileTest'))
      this.unit.queue(unsupported('node:test'));
    if (root?.error?.failureType === 'hookFailed') this.fail(this.file, messageOf(root));
    // A top-level `after` hook may exit on purpose. Any other exit may have kept tests from being defined.
    const isComplete = !root || root.reported || (this.open.size === 0 && root.hooks.after.length > 0);
    if (code !== 0 && !this.hasFailed)
      this.fail(
        this.file,
        this.uncaught ? describeError(this.uncaught) : `its process exited with code ${code}`,
      );
    if (isComplete) this.unit.queue({ type: 'end' });
    this.unit.flush();
  }
}
