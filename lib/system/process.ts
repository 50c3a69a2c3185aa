import { randomUUID } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa, type Options } from 'execa';
import { makePrivateDir } from './files.ts';
import { killGroup, killStrays, RUN_TAG, runTagPrefix } from './strays.ts';

export interface ProcessRequest {
  /** A shell command, or a program and its arguments. */
  command: string | string[];
  cwd: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  /** Default: a closed stdin. */
  input?: string;
  /** Output is appended to files, so its size costs no memory and a grandchild cannot hold a pipe open. */
  stdoutFile: string;
  /** Default: `stdoutFile`. */
  stderrFile?: string;
  timeoutMs: number;
  /** Aborting kills the process and makes `runProcess` throw the signal's reason. */
  signal?: AbortSignal;
}

export type ProcessEnd =
  | { how: 'exited'; exitCode: number }
  | { how: 'killed'; signal: string }
  | { how: 'timed_out' }
  | { how: 'not_started'; message: string };

// Descriptor 3 reaches its end when this process dies, even by SIGKILL; the whole group then dies too.
const SUPERVISOR = '( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

/** Runs a suite, an engine or a setup step. Nothing that it started is left running afterwards. */
export async function runProcess(request: ProcessRequest): Promise<ProcessEnd> {
  const { command, stdoutFile, stderrFile = stdoutFile, signal } = request;
  signal?.throwIfAborted();
  const tag = `${runTagPrefix(process.pid)}${randomUUID()}`;
  const outputs = [openLog(stdoutFile), openLog(stderrFile)] as const;
  const argv = typeof command === 'string' ? ['sh', '-c', command] : command;
  const child = execa('sh', ['-c', SUPERVISOR, 'sh', ...argv], {
    cwd: request.cwd,
    env: { ...request.env, [RUN_TAG]: tag },
    extendEnv: false,
    stdio: [request.input === undefined ? 'ignore' : 'pipe', ...outputs, 'pipe'] as Options['stdio'],
    input: request.input,
    detached: true,
    timeout: Math.min(request.timeoutMs, 2 ** 31 - 1),
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
  });
  child.once('exit', () => {
    if (child.pid) killGroup(child.pid);
    killStrays((found) => found === tag);
  });
  const result = await child.finally(() => outputs.forEach((descriptor) => closeSync(descriptor)));
  signal?.throwIfAborted();
  if (result.timedOut) return { how: 'timed_out' };
  if (result.signal) return { how: 'killed', signal: result.signal };
  if (result.exitCode !== undefined) return { how: 'exited', exitCode: result.exitCode };
  return { how: 'not_started', message: result.originalMessage ?? 'unknown cause' };
}

export function describeEnd(end: ProcessEnd): string {
  switch (end.how) {
    case 'exited':
      return `exited with code ${end.exitCode}`;
    case 'killed':
      return `was killed by ${end.signal}`;
    case 'timed_out':
      return 'timed out';
    case 'not_started':
      return `could not start (${end.message})`;
  }
}

function openLog(path: string): number {
  makePrivateDir(dirname(path));
  return openSync(path, 'a', 0o600);
}
