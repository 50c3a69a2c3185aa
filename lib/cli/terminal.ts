import { isatty } from 'node:tty';
import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Somewhere to print. Other people's text has to pass through `printable` first. */
export interface Screen {
  isTerminal: boolean;
  colors: Colors;
  print: (...lines: string[]) => void;
}

function screen(descriptor: number, stream: () => NodeJS.WriteStream): Screen {
  const isTerminal = isatty(descriptor) && process.env.TERM !== 'dumb';
  return {
    isTerminal,
    colors: picocolors.createColors(isTerminal && !process.env.NO_COLOR),
    print: (...lines) => void (lines.length > 0 && stream().write(`${lines.join('\n')}\n`)),
  };
}

export const stdout: Screen = screen(1, () => process.stdout);
export const stderr: Screen = screen(2, () => process.stderr);

/** JSON leaves some characters raw that a terminal would act on. */
export function printJson(document: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  stdout.print(
    JSON.stringify(document, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape),
  );
}
