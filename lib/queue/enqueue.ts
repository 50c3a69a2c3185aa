import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Repository } from '../system/repository.ts';
import { shellQuote } from '../system/text.ts';
import { writeJson } from '../system/write-file.ts';
import type { Job } from './jobs.ts';
import { jobsDir } from './layout.ts';

export function enqueueJob(
  repository: Repository,
  job: Job,
  name = `${job.commit}.${randomUUID()}.json`,
): void {
  writeJson(join(jobsDir(repository), name), job);
}

/** This process's environment, for its job. That of Codex's sandbox is of no use to a worker outside it. */
export function ownExports(): string | undefined {
  if (process.env.CODEX_SANDBOX_NETWORK_DISABLED) return undefined;
  return Object.entries(process.env)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value = '']) => `export ${name}=${shellQuote(value)}\n`)
    .join('');
}
