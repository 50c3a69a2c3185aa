import { openSync, writeSync } from 'node:fs';
import { inspect } from 'node:util';
import { EVENTS_VARIABLE, type ProbeEvent } from '../events.ts';

type WithoutUnit<Event> = Event extends unknown ? Omit<Event, 'unit'> : never;

// Taken now, since tests stub all of these.
const write = writeSync;
const { stringify } = JSON;
const { hrtime, pid } = process;
const now = hrtime.bigint.bind(hrtime);
const eventsFile = process.env[EVENTS_VARIABLE] ?? '';

let descriptor: number | undefined;
let unwritten = '';

/** Writes the events of one process or file. Each is on disk before the next test starts. */
export class Unit {
  constructor(readonly id = `${pid}-${now().toString(36)}`) {
    descriptor ??= openSync(eventsFile, 'a');
  }

  begin(runner: string, version: string | undefined, cwd = process.cwd()): this {
    this.queue({ type: 'begin', runner, version, cwd });
    this.emit({ type: 'tool', name: 'node', version: process.versions.node });
    return this;
  }

  /** Leaves the event to be written along with the next one. */
  queue(event: WithoutUnit<ProbeEvent>): void {
    unwritten += `${stringify({ unit: this.id, ...event })}\n`;
  }

  emit(event: WithoutUnit<ProbeEvent>): void {
    this.queue(event);
    this.flush();
  }

  flush(): void {
    try {
      if (descriptor !== undefined) write(descriptor, unwritten);
      unwritten = '';
    } catch {
      // A test may have mocked the file system. If no later write succeeds, the end event is missed.
    }
  }

  /** Records the options that are set. */
  filters(options: Record<string, unknown>): void {
    for (const [name, option] of Object.entries(options)) {
      const value = [option || []].flat().map(String).join(' ');
      if (value) this.queue({ type: 'filter', name, value });
    }
  }
}

/** Whatever was thrown, as text. */
export function describeError(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  const kind = name && name !== 'Error' ? `${name}: ` : '';
  const text = typeof message === 'string' && message ? `${kind}${message}` : error;
  return (typeof text === 'string' ? text : inspect(text)).slice(0, 10_000);
}

/** Makes test names that are unique in their file. Call it in the order of definition. */
export function testNamer(): (file: string | null, titles: string[]) => string {
  const files = new Map<string | null, Map<string, number>>();
  return (file, titles) => {
    const uses = files.get(file) ?? new Map<string, number>();
    files.set(file, uses);
    const plain = titles.join(' > ');
    let name = plain;
    let count = uses.get(plain) ?? 1;
    while (uses.has(name)) name = `${plain} #${++count}`;
    uses.set(name, 1).set(plain, count);
    return name;
  };
}
