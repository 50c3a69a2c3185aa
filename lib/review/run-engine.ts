import { createReadStream, writeFileSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../system/decode.ts';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import { runProcess, type ProcessEnd, type ProcessRequest } from '../system/process.ts';
import type { EngineCall } from './engines/engine.ts';

export interface EngineRun extends Pick<ProcessRequest, 'command' | 'cwd' | 'env' | 'input' | 'timeoutMs'> {
  signal: AbortSignal;
  scratch: string;
  overlay: EngineCall['overlay'];
  hopeless: RegExp | undefined;
}

export interface EngineEnd {
  end: ProcessEnd;
  stdout: string;
  stderr: string;
  /** The line of its stderr for which it was stopped. */
  stoppedFor: string | null;
}

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const WATCH_INTERVAL_MS = 500;

export async function runEngine({
  scratch,
  overlay,
  hopeless,
  signal,
  ...request
}: EngineRun): Promise<EngineEnd> {
  const [stdoutFile, stderrFile] = [join(scratch, 'stdout'), join(scratch, 'stderr')];
  const stop = new AbortController();
  const stopIfHopeless = (): void => {
    const line = hopeless?.exec(String(readIfPresent(stderrFile)))?.[0];
    if (line) stop.abort(line);
  };
  const watch = setInterval(stopIfHopeless, WATCH_INTERVAL_MS);
  let end: ProcessEnd = { how: 'killed', signal: 'SIGKILL' };
  try {
    for (const [name, content] of Object.entries(overlay?.files ?? {})) {
      writeFileSync(join(makePrivateDir(join(request.cwd, overlay?.folder ?? '')), name), content);
    }
    end = await runProcess({
      ...request,
      stdoutFile,
      stderrFile,
      signal: AbortSignal.any([signal, stop.signal]),
    });
  } catch (error) {
    if (signal.aborted || !stop.signal.aborted) throw error;
  } finally {
    clearInterval(watch);
    if (overlay) await rm(join(request.cwd, overlay.folder), { recursive: true, force: true });
  }
  const [stdout, stderr] = await Promise.all([readEnd(stdoutFile), readEnd(stderrFile)]);
  return { end, stdout, stderr, stoppedFor: stop.signal.aborted ? String(stop.signal.reason) : null };
}

async function readEnd(file: string): Promise<string> {
  const start = Math.max(0, (await stat(file)).size - MAX_OUTPUT_BYTES);
  return (start > 0 ? '[…]\n' : '') + decodeText(await buffer(createReadStream(file, { start })));
}
