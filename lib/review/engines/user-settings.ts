import { homedir } from 'node:os';
import { decodeText } from '../../system/decode.ts';
import { readIfPresent } from '../../system/files.ts';

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

/** A CLI's own settings; undefined if there are none. */
export function readUserSettings(path: string, parse: (text: string) => unknown): unknown {
  const text = decodeText(readIfPresent(path) ?? new Uint8Array());
  try {
    return text.trim() ? parse(text) : undefined;
  } catch {
    // Going on without them could send the code to another provider. The parser's message could quote a key.
    throw new Error(`${path} is not valid`);
  }
}
