import { rmSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import { makePrivateDir } from '../../../system/files.ts';
import { packageFile } from '../../../system/package-files.ts';
import { runProcess } from '../../../system/process.ts';
import type { RunContext } from '../runner.ts';
import { readText } from './sources.ts';

/** Native Windows programs cannot start a shell script. */
export const canWrap = process.platform !== 'win32';

/** Puts a shim in front of each of these programs, for commands that overwrite the probes' variables. */
export function shimmedPath(
  programs: string[],
  { PATH = '' }: NodeJS.ProcessEnv,
  context: RunContext,
): string {
  if (!canWrap) return PATH;
  const folder = launcherFolder(context, 'shims');
  const others = PATH.split(delimiter).filter((entry) => entry !== folder);
  for (const program of programs) {
    rmSync(join(folder, program), { force: true });
    if (which.sync(program, { path: others.join(delimiter), nothrow: true }))
      symlinkSync(packageFile('dist/probes/restore-probes.sh'), join(folder, program));
  }
  return [folder, ...others].join(delimiter);
}

/** A wrapper script as one plain word: go and cargo split their settings at spaces. */
export function wrapperWord(
  script: string,
  path: string,
  context: RunContext,
): { word: string; PATH: string } {
  const folder = launcherFolder(context, 'wrappers');
  const link = join(folder, script);
  rmSync(link, { force: true });
  symlinkSync(packageFile('dist/probes', script), link);
  return /^[\w@+./-]+$/.test(link)
    ? { word: link, PATH: path }
    : { word: script, PATH: path + delimiter + folder };
}

/** What a toolchain says about itself; empty if it cannot. */
export async function toolOutput(
  command: string[],
  env: NodeJS.ProcessEnv,
  context: RunContext,
): Promise<string> {
  const { dir: cwd, workDir, signal } = context;
  const stdoutFile = join(workDir, command.join('_'));
  const stderrFile = `${stdoutFile}.errors`;
  const end = await runProcess({ command, cwd, env, stdoutFile, stderrFile, timeoutMs: 300_000, signal });
  return end.how === 'exited' && end.exitCode === 0 ? readText(stdoutFile).trim() : '';
}

/** Build tools remember where programs are and rebuild when PATH changes, so the place outlasts the run. */
function launcherFolder({ dir, workDir }: RunContext, name: string): string {
  const gitDir = join(dir, '.git');
  const isClone = statSync(gitDir, { throwIfNoEntry: false })?.isDirectory();
  return makePrivateDir(join(isClone ? gitDir : workDir, `tegate-${name}`));
}
