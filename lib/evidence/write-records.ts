import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { validate } from '../model/generated/record.js';
import type { EvidenceRecord } from '../model/records.ts';
import { fileKey } from '../system/digest.ts';
import { hasCode } from '../system/errors.ts';
import { makePrivateDir } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';
import { approvalsDir, recordsDir, rejectionsDir } from './layout.ts';
import { noteQuotedVariables } from './quoted-variables.ts';
import type { StoredFile } from './read-records.ts';

/** Reviews and approvals add up; a record of any other kind replaces the one before it. */
export function writeRecord(repository: Repository, record: EvidenceRecord): void {
  const { kind, commit } = record;
  if (!validate(record)) throw new Error(`Not a valid ${kind} record: ${JSON.stringify(validate.errors)}`);
  const addsUp = kind === 'review' || kind === 'approval';
  const name = addsUp ? `${kind}.${fileKey(JSON.stringify(record))}.json` : `${kind}.json`;
  if (record.kind === 'tests') noteQuotedVariables(repository, record);
  // The copy goes first: a kill between the two writes must not lose a rejection.
  if (record.kind === 'review' && record.verdict !== 'ACCEPT') {
    writeJson(join(rejectionsDir(repository, record.tree), name), record);
  }
  writeJson(
    join(kind === 'approval' ? approvalsDir(repository) : recordsDir(repository, commit), name),
    record,
  );
}

/** Moves records into the commit's history, where they no longer count. */
export function withdraw(repository: Repository, commit: string, files: StoredFile[]): void {
  for (const { path } of files) {
    const history = makePrivateDir(join(recordsDir(repository, commit), 'history'));
    try {
      renameSync(path, join(history, `${Date.now()}.${basename(path)}`));
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
}
