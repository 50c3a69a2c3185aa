import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import { printableData } from '../system/text.ts';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Somewhere to print. Other people's text has to pass through `printable` first. */
export interface Screen {
  isTerminal: boolean;
  /** Infinity in a pipe, which gets each message on one line. */
  readonly columns: number;
  colors: Colors;
  print: (...lines: string[]) => void;
}

function screen(descriptor: number, stream: () => NodeJS.WriteStream): Screen {
  const isTerminal = isatty(descriptor) && process.env.TERM !== 'dumb';
  return {
    isTerminal,
    get columns() {
      return (isTerminal && stream().columns) || Infinity;
    },
    colors: picocolors.createColors(isTerminal && !process.env.NO_COLOR),
    print: (...lines) => void (lines.length > 0 && stream().write(`${lines.join('\n')}\n`)),
  };
}

export const stdout: Screen = screen(1, () => process.stdout);
export const stderr: Screen = screen(2, () => process.stderr);

export const printJson = (document: unknown): void =>
  stdout.print(printableData(JSON.stringify(document, null, 2)));
