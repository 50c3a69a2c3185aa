import { execFile, spawnSync } from 'node:child_process';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GateError, hasCode } from './errors.ts';

/** Where git runs. A `Repository` is one. */
export interface GitPlace {
  cwd: string;
  /** Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface GitOptions {
  input?: string | Buffer;
  /** Added to the place's environment. */
  env?: NodeJS.ProcessEnv;
  /** Exit codes besides 0 that are answers, not failures. */
  allowExit?: number[];
  maxBytes?: number;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** Runs git and returns its output without the final newline. */
export function git(place: GitPlace, args: string[], options?: GitOptions): string {
  return gitResult(place, args, options).stdout.toString().replace(/\n$/, '');
}

/** For questions that git answers with exit code 1 when there is no such thing. */
export function gitOrNull(place: GitPlace, args: string[]): string | null {
  return git(place, args, { allowExit: [1] }) || null;
}

export function gitResult(place: GitPlace, args: string[], options: GitOptions = {}): GitResult {
  const { input } = options;
  const file = input !== undefined && process.env.CODEX_SANDBOX_NETWORK_DISABLED ? fileHolding(input) : null;
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    ...spawnOptions(place, options),
    ...(input === undefined || file ? { stdio: [file ?? 'ignore', 'pipe', 'pipe'] } : { input }),
  });
  if (file) closeSync(file);
  // Git may stop reading its input once it has failed; its own message then says why.
  const spawnError = hasCode(error, 'EPIPE') ? undefined : error;
  return checked(args, options, { exitCode: status ?? -1, stdout, stderr: String(stderr) }, spawnError);
}

/** Codex's sandbox forbids the `shutdown` with which Node ends a child's piped input. */
function fileHolding(input: string | Buffer): number {
  const path = join(tmpdir(), `tegate-${process.pid}-${Math.random()}`);
  writeFileSync(path, input, { flag: 'wx', mode: 0o600 });
  const descriptor = openSync(path, 'r');
  unlinkSync(path);
  return descriptor;
}

/** For slow commands (checkout, fetch, a large diff), which must not stall the worker. */
export async function gitAsync(
  place: GitPlace,
  args: string[],
  options: GitOptions & { signal?: AbortSignal } = {},
): Promise<GitResult> {
  const settings = { ...spawnOptions(place, options), encoding: 'buffer', signal: options.signal } as const;
  const [result, spawnError] = await new Promise<[GitResult, Error | undefined]>((resolve) => {
    const child = execFile('git', args, settings, (error, stdout, stderr) => {
      const exitCode = typeof error?.code === 'number' ? error.code : error ? -1 : 0;
      resolve([{ exitCode, stdout, stderr: String(stderr) }, exitCode === -1 && error ? error : undefined]);
    });
    child.stdin?.on('error', () => undefined).end(options.input);
  });
  options.signal?.throwIfAborted();
  return checked(args, options, result, spawnError);
}

export const splitLines = (text: string): string[] => text.split('\n').filter(Boolean);
export const splitNul = (text: string): string[] => text.split('\0').filter(Boolean);

function spawnOptions(place: GitPlace, options: GitOptions): GitPlace & { maxBuffer: number } {
  // A replace ref would let one commit's evidence speak for another's content.
  const fixed = { GIT_NO_REPLACE_OBJECTS: '1', GIT_OPTIONAL_LOCKS: '0' };
  return {
    cwd: place.cwd,
    env: { ...(place.env ?? process.env), ...fixed, ...options.env },
    maxBuffer: options.maxBytes ?? MAX_OUTPUT_BYTES,
  };
}

export class GitOutputTooLarge extends GateError {}

function checked(args: string[], options: GitOptions, result: GitResult, spawnError?: Error): GitResult {
  const command = `git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? ''}`;
  if (hasCode(spawnError, 'ENOBUFS', 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')) {
    const message = `${command} printed more than ${options.maxBytes ?? MAX_OUTPUT_BYTES} bytes.`;
    throw new GitOutputTooLarge('no_answer', message, 'split the change into smaller ones');
  }
  if (spawnError) {
    throw new GateError(
      'no_answer',
      `${command} could not run: ${spawnError.message}`,
      'check that git is on PATH',
    );
  }
  if (result.exitCode === 0 || options.allowExit?.includes(result.exitCode)) return result;
  throw new GateError('no_answer', `${command} failed: ${result.stderr.trim()}`, 'npx tegate-hooks doctor');
}
