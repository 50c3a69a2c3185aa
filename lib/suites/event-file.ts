import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { ProbeEvent } from './probes/events.ts';

/** Follows the file that probes append to, holding no more of it than one line. */
export class EventFile {
  private readonly descriptor: number;
  private readonly buffer = Buffer.allocUnsafe(64 * 1024);
  private readonly decoder = new StringDecoder();
  private partialLine = '';
  private hasBadLine = false;

  constructor(
    readonly path: string,
    private readonly onEvent: (event: ProbeEvent) => void,
  ) {
    this.descriptor = openSync(path, 'w+', 0o600);
  }

  /** Passes on the events that were written since the last call. */
  drain(): void {
    for (let size; (size = readSync(this.descriptor, this.buffer)) > 0;) {
      const lines = this.decoder.write(this.buffer.subarray(0, size)).split('\n');
      lines[0] = this.partialLine + lines[0];
      this.partialLine = lines.pop() ?? '';
      for (const line of lines) this.parse(line);
    }
  }

  get isDamaged(): boolean {
    return this.hasBadLine || this.partialLine !== '';
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private parse(line: string): void {
    try {
      this.onEvent(JSON.parse(line) as ProbeEvent);
    } catch {
      this.hasBadLine = true;
    }
  }
}
