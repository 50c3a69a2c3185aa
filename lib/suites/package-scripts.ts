import { join } from 'node:path';
import { decodeText } from '../system/decode.ts';
import { readIfPresent } from '../system/files.ts';

const SCRIPT_CALL =
  /\b(?:npm|pnpm|yarn|bun)\s+(?:-s\s+|--silent\s+)?(?:run(?:-script)?\s+)?(?:-s\s+|--silent\s+)?([\w:.-]+)/g;

/** The `scripts` of the package in a folder; none if its manifest is missing or broken. */
export function packageScripts(dir: string): Record<string, unknown> {
  try {
    const text = decodeText(readIfPresent(join(dir, 'package.json')) ?? Buffer.alloc(0));
    return { ...(JSON.parse(text) as { scripts?: object }).scripts };
  } catch {
    return {};
  }
}

/** A command and the package scripts that it calls, directly or not. */
export function scriptsOf(command: string, dir: string): string[] {
  const scripts = packageScripts(dir);
  const reached = new Set([command]);
  for (const text of reached) {
    for (const [, name] of text.matchAll(SCRIPT_CALL)) {
      const called = ['pre', '', 'post'].map((prefix) => scripts[`${prefix}${name}`]);
      for (const script of called) if (typeof script === 'string') reached.add(script);
    }
  }
  return [...reached];
}
