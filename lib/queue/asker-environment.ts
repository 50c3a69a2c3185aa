import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withoutGitHookVariables } from '../system/environment.ts';
import { runProcess } from '../system/process.ts';
import { makeScratchDir } from '../system/strays.ts';
import type { Job } from './jobs.ts';
import { parseFields } from './tickets.ts';

/** A worker can outlive many commits of many shells, so each job runs in the environment of whoever asked for it. */
export async function askerEnvironment({ exports, path }: Job): Promise<NodeJS.ProcessEnv> {
  const env = (exports && (await readExports(exports))) || process.env;
  return { ...withoutGitHookVariables(env), PATH: path };
}

/** Each shell quotes `export -p` in its own way, so a shell reads it back. null if it cannot. */
async function readExports(exports: string): Promise<NodeJS.ProcessEnv | null> {
  const cwd = makeScratchDir();
  const [stdoutFile, stderrFile] = [join(cwd, 'variables'), join(cwd, 'errors')];
  try {
    const end = await runProcess({
      command: 'eval "$(cat)" && command -p env -0',
      input: exports,
      env: { PATH: process.env.PATH },
      timeoutMs: 10_000,
      cwd,
      stdoutFile,
      stderrFile,
    });
    return end.how === 'exited' && end.exitCode === 0 ? parseFields(readFileSync(stdoutFile, 'utf8')) : null;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
