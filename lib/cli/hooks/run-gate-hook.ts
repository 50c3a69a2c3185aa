import { writeSync } from 'node:fs';
import { EXIT } from '../exit-codes.ts';
import { runMain } from '../run-main.ts';

/** Runs a hook that can refuse. A damaged entry may exit 0 as well, so the shim believes only this last word. */
export function runGateHook(main: () => Promise<number>): void {
  runMain(main);
  process.on('exit', (code) => writeSync(1, code === EXIT.done ? 'tegate-allow\n' : 'tegate-refuse\n'));
}
