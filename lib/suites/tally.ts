import type { Failure, TestState } from '../model/records.ts';
import type { CheckoutPaths } from './checkout-paths.ts';
import type { FoundTest, ProbeEvent, ResultState } from './probes/events.ts';

const FAILURE_LIMIT = 50;

// When a test is reported twice, the later state in this list stands.
const PRECEDENCE: TestState[] = [
  'deselected',
  'unfinished',
  'skipped',
  'skipped_at_runtime',
  'passed',
  'expected_failure',
  'passed_on_retry',
  'failed',
];

/** Why a test or a file was left out. `filter` is `name=value`. */
export interface Cause {
  reason?: string;
  filter?: string;
}

export interface SeenTest {
  file: string | null;
  name: string;
  state: TestState;
  started: boolean;
  cause?: Cause;
}

export interface SeenFile {
  tests: Map<string, SeenTest>;
  runner: string;
  loaded: boolean;
  excluded?: Cause;
}

export interface Unit {
  runner: string;
  cwd: string;
  ended: boolean;
  running: Set<SeenTest>;
  reached: Map<string, SeenTest>;
  filters: Map<string, string>;
  /** By the path as the probe spells it. */
  paths: Map<string, string>;
  lastFile: string | null;
}

export interface Incident {
  type: 'error' | 'crash' | 'unsupported';
  file: string | null;
  message: string;
}

/** Folds a stream of events into one state per test. */
export class Tally {
  readonly units = new Map<string, Unit>();
  readonly files = new Map<string | null, SeenFile>();
  readonly imported = new Set<string>();
  readonly filters = new Map<string, Set<string>>();
  readonly tools: Record<string, string> = {};
  readonly failures: Failure[] = [];
  readonly incidents: Incident[] = [];
  readonly totals = Object.fromEntries(PRECEDENCE.map((state) => [state, 0])) as Record<TestState, number>;

  constructor(private readonly paths: CheckoutPaths) {}

  add(event: ProbeEvent): void {
    const unit = this.unit(event.unit);
    switch (event.type) {
      case 'begin':
        Object.assign(unit, { runner: event.runner, cwd: this.paths.file(event.cwd), ended: false });
        if (event.version) this.tools[event.runner] = event.version;
        return;
      case 'tool':
        this.tools[event.name] = event.version;
        return;
      case 'end':
        unit.ended = true;
        return;
      case 'filter':
        return this.addFilter(unit, event.name, this.paths.text(event.value));
      case 'file':
        if (event.state === 'loaded') this.file(unit, event.file).loaded = true;
        else this.file(unit, event.file).excluded = this.cause(unit, event);
        return;
      case 'imported':
        return void this.imported.add(this.paths.file(event.file, unit.cwd));
      case 'reached':
        return void unit.reached.set(event.file, this.test(unit, event.file, event.test));
      case 'found':
        this.file(unit, event.file).loaded = true;
        return event.tests.forEach((found) => this.addFound(unit, event.file, found));
      case 'start':
        return void unit.running.add(this.start(unit, event.file, event.test));
      case 'result':
        return this.addResult(unit, this.start(unit, event.file, event.test), event.state, event.message);
      case 'error':
      case 'crash':
        return this.addIncident(event.type, this.path(unit, event.file), event.message);
      case 'unsupported':
        return this.addIncident(event.type, null, event.message);
      default:
        throw new TypeError(`Unknown event ${JSON.stringify(event satisfies never)}`);
    }
  }

  /** After the last event: a test that one unit never finished is not redeemed by a pass in another. */
  settle(): void {
    for (const { running } of this.units.values()) {
      for (const test of running) if (test.state !== 'failed') this.setState(test, 'unfinished');
    }
  }

  *tests(): Generator<SeenTest> {
    for (const { tests } of this.files.values()) yield* tests.values();
  }

  private addFilter(unit: Unit, name: string, value: string): void {
    unit.filters.set(name, `${name}=${value}`);
    this.filters.set(name, (this.filters.get(name) ?? new Set<string>()).add(value));
  }

  private addFound(unit: Unit, file: string | null, { test: name, deselected }: FoundTest): void {
    const test = this.test(unit, file, name);
    if (!deselected) this.raise(test, 'unfinished');
    else if (test.state === 'deselected') test.cause ??= this.cause(unit, deselected);
  }

  private start(unit: Unit, file: string | null, name: string): SeenTest {
    const test = this.test(unit, file, name);
    test.started = true;
    this.raise(test, 'unfinished');
    return test;
  }

  private addResult(unit: Unit, test: SeenTest, state: ResultState, message = ''): void {
    if (!PRECEDENCE.includes(state)) throw new TypeError(`Unknown state ${state}`);
    unit.running.delete(test);
    if (!this.raise(test, state) || state === 'passed') return;
    if (state !== 'failed') test.cause = this.cause(unit, { reason: message });
    else if (this.failures.length < FAILURE_LIMIT)
      this.failures.push({ file: test.file, test: test.name, message: this.paths.message(message) });
  }

  private addIncident(type: Incident['type'], file: string | null, message: string): void {
    this.incidents.push({ type, file, message: this.paths.message(message) });
  }

  private raise(test: SeenTest, state: TestState): boolean {
    const isHigher = PRECEDENCE.indexOf(state) > PRECEDENCE.indexOf(test.state);
    if (isHigher) this.setState(test, state);
    return isHigher;
  }

  private setState(test: SeenTest, state: TestState): void {
    this.totals[test.state]--;
    this.totals[state]++;
    test.state = state;
    test.cause = undefined;
  }

  private cause(unit: Unit, { reason, filter }: Cause): Cause {
    return {
      reason: reason ? this.paths.message(reason) : undefined,
      filter: filter && (unit.filters.get(filter) ?? filter),
    };
  }

  private test(unit: Unit, path: string | null, rawName: string): SeenTest {
    const { tests } = this.file(unit, path);
    const name = this.paths.text(rawName);
    return entry(tests, name, () => {
      this.totals.deselected++;
      return { file: unit.lastFile, name, state: 'deselected', started: false, cause: undefined };
    });
  }

  private file(unit: Unit, path: string | null): SeenFile {
    unit.lastFile = this.path(unit, path);
    return entry(this.files, unit.lastFile, () => ({ tests: new Map(), runner: unit.runner, loaded: false }));
  }

  private path(unit: Unit, path: string | null): string | null {
    return path === null ? null : entry(unit.paths, path, () => this.paths.file(path, unit.cwd));
  }

  private unit(id: string): Unit {
    return entry(this.units, id, () => ({
      runner: '',
      cwd: '',
      ended: false,
      running: new Set(),
      reached: new Map(),
      filters: new Map(),
      paths: new Map(),
      lastFile: null,
    }));
  }
}

export function entry<Key, Value>(map: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
