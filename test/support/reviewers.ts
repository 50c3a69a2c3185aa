import fs from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

/** What a stand-in does when it is asked for a review. */
export interface Behaviour {
  /** `fail` is a server error, `quota` a 429, `login` a 401, and `old` a CLI that lacks a flag. Default: accept. */
  do?: 'accept' | 'reject' | 'fail' | 'quota' | 'login' | 'old' | 'prose' | 'empty' | 'hang';
  delayMs?: number;
  /** It answers only once this file exists. */
  waitFor?: string;
  /** Rejects a brief that holds this text. */
  rejectIf?: string;
  /** Replaces keys of the verdict. */
  verdict?: Record<string, unknown>;
  /** A shell command that it runs first, in its working directory. */
  sh?: string;
}

export interface ReviewCall {
  engine: string;
  commit: string;
  brief: string;
  args: string[];
  cwd: string;
  snapshot: string;
  pid: number;
}

/**
 * Puts stand-ins on the sandbox's PATH. `claude`, `codex` and `gemini` print what the real CLIs print;
 * any other name prints the bare verdict, for use as a command engine.
 */
export function installReviewers(sandbox: Sandbox, names = ['claude', 'codex']) {
  const folder = join(sandbox.root, 'reviewers');
  fs.mkdirSync(folder, { recursive: true });
  const program = join(import.meta.dirname, 'stand-in-reviewer.mjs');
  for (const name of names) {
    sandbox.standIn(name, `#!/bin/sh\nexec '${process.execPath}' '${program}' '${folder}' ${name} "$@"\n`);
  }
  const calls = (name?: string): ReviewCall[] => {
    const file = join(folder, 'calls.jsonl');
    const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter(({ engine }) => !name || engine === name);
  };
  return {
    /** The review calls so far, oldest first, of one engine or of all. */
    calls,
    /** One behaviour for each call from now on; the last one repeats. */
    script(name: string, ...steps: (Behaviour | Behaviour['do'])[]) {
      const script = {
        from: calls(name).length,
        steps: steps.map((step) => (typeof step === 'string' ? { do: step } : step)),
      };
      fs.writeFileSync(join(folder, `${name}.tmp`), JSON.stringify(script));
      fs.renameSync(join(folder, `${name}.tmp`), join(folder, `${name}.json`));
    },
    remove: (name: string) => fs.rmSync(join(sandbox.bin, name)),
  };
}
