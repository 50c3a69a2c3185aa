import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestsRecord } from '../model/records.ts';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import { splitNul } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { recordsDir } from './layout.ts';
import { mayBeSecret, type Redaction } from './redact.ts';

const FILE = 'quoted-variables';

/** Keeps the variables whose values a run's record holds, as the shell that publishes it may not have them. */
export function noteQuotedVariables(repository: Repository, record: TestsRecord): void {
  const text = JSON.stringify(record);
  const quoted = Object.entries(repository.env ?? process.env)
    .filter(
      ([name, value = '']) => mayBeSecret(name, value) && text.includes(JSON.stringify(value).slice(1, -1)),
    )
    .map(([name, value]) => `${name}=${value}\0`);
  if (quoted.length === 0) return;
  const folder = makePrivateDir(recordsDir(repository, record.commit));
  appendFileSync(join(folder, FILE), quoted.join(''), { mode: 0o600 });
}

export function quotedVariables(repository: Repository, commit: string): Redaction['variables'] {
  const text = readIfPresent(join(recordsDir(repository, commit), FILE))?.toString() ?? '';
  return splitNul(text).map((entry) => entry.split(/=(.*)/s, 2) as [string, string]);
}
