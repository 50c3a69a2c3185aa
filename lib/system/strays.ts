import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from './errors.ts';
import { listIfPresent } from './files.ts';

/** Every descendant of a run inherits this variable, which finds those that left its process group. */
export const RUN_TAG = 'TEGATE_RUN';

/** How the tags of all runs that one process started begin. */
export const runTagPrefix = (pid: number): string => `${pid}-`;

const scratchPrefix = (pid: number): string => `tegate-run-${runTagPrefix(pid)}`;

export const makeScratchDir = (): string =>
  realpathSync(mkdtempSync(join(tmpdir(), scratchPrefix(process.pid))));

/** Removes the children and scratch folders of a process that was killed. */
export function cleanUpAfter(pid: number): void {
  killStrays((tag) => tag.startsWith(runTagPrefix(pid)));
  for (const name of listIfPresent(tmpdir()).filter((entry) => entry.startsWith(scratchPrefix(pid)))) {
    rmSync(join(tmpdir(), name), { recursive: true, force: true });
  }
}

export const killGroup = (leader: number): void => kill(-leader);

/** Needs /proc, so elsewhere a process that left its group is not found. */
export function killStrays(isDoomed: (tag: string) => boolean): void {
  for (const pid of listIfPresent('/proc').map(Number).filter(Number.isInteger)) {
    const tag = tagOf(pid);
    if (tag && pid !== process.pid && isDoomed(tag)) kill(pid);
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function tagOf(pid: number): string | undefined {
  try {
    const variables = readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0');
    return variables.find((variable) => variable.startsWith(`${RUN_TAG}=`))?.slice(RUN_TAG.length + 1);
  } catch {
    // It has ended, or belongs to another user.
    return undefined;
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}
