import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeEnd, runProcess } from '../../system/process.ts';
import { printable } from '../../system/text.ts';
import type { EngineCheck } from './index.ts';
import { findProgram } from './locate.ts';
import { installCommand, VENDORS } from './vendors.ts';

export async function checkVendor(name: string, env: NodeJS.ProcessEnv): Promise<EngineCheck> {
  const vendor = VENDORS.get(name);
  if (!vendor) return { ok: false, message: `${name} is neither a known engine nor in review.commands` };
  const program = findProgram(name, env);
  if (!program)
    return { ok: false, message: `${name} is not on PATH; to install it: ${installCommand(vendor)}` };

  const scratch = await mkdtemp(join(tmpdir(), 'tegate-check-'));
  const ask = async (args: string[], file: string): Promise<{ text: string; failure: string | null }> => {
    const stdoutFile = join(scratch, file);
    const end = await runProcess({
      command: [program, ...args],
      cwd: scratch,
      env,
      stdoutFile,
      timeoutMs: 60_000,
    });
    const succeeded = end.how === 'exited' && end.exitCode === 0;
    return {
      text: await readFile(stdoutFile, 'utf8'),
      failure: succeeded ? null : `${name} ${args.join(' ')} ${describeEnd(end)}`,
    };
  };
  try {
    const [version, help] = await Promise.all([ask(['--version'], 'version'), ask(vendor.help, 'help')]);
    if (help.failure)
      return { ok: false, message: `${help.failure}: ${printable(help.text.trim().slice(0, 200))}` };
    const title = `${name} ${/\d+\.\d+[\w.-]*/.exec(version.text)?.[0] ?? 'of unknown version'}`;
    const known = new Set(help.text.match(/(?<![\w-])--?[a-zA-Z][\w-]*/g));
    const { args } = vendor.call({ brief: '', model: null, scratch, env });
    const missing = [...new Set(args)].filter((arg) => /^--?[a-z]/i.test(arg) && !known.has(arg));
    if (missing.length === 0) return { ok: true, message: `${title} has the flags for a read-only review` };
    return {
      ok: false,
      message: `${title} is too old: it lacks ${missing.join(', ')}; to update it: ${installCommand(vendor)}`,
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
