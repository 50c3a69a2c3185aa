import { join } from 'node:path';
import { validate } from '../model/generated/record.js';
import type { ApprovalRecord, CommitEvidence, EvidenceRecord, ReviewRecord } from '../model/records.ts';
import { listIfPresent, readJson } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { approvalsDir, recordsDir, rejectionsDir } from './layout.ts';

export interface StoredFile {
  path: string;
  /** As its name says: `<kind>.json` or `<kind>.<key>.json`. */
  kind: string;
  /** null if it is damaged or out of place. */
  record: EvidenceRecord | null;
}

export function readEvidence(repository: Repository, commit: string): CommitEvidence {
  const evidence: CommitEvidence = { reviews: [], unreadable: [] };
  for (const file of commitFiles(repository, commit)) {
    if (file.record) addRecord(evidence, file.record);
    else evidence.unreadable.push(unreadable(file));
  }
  return evidence;
}

/** Files a record under its kind. Approvals belong to no one commit's evidence. */
export function addRecord(evidence: CommitEvidence, record: EvidenceRecord): void {
  if (record.kind === 'origin') evidence.origin = record;
  else if (record.kind === 'tests') evidence.tests = record;
  else if (record.kind === 'review') evidence.reviews.push(record);
  else if (record.kind === 'review-failure') evidence.reviewFailure = record;
  else if (record.kind === 'waiver') evidence.waiver = record;
}

export function readRejections(
  repository: Repository,
  tree: string,
): { rejections: ReviewRecord[]; unreadable: CommitEvidence['unreadable'] } {
  const files = rejectionFiles(repository, tree);
  return {
    rejections: files.flatMap(({ record }) => (record?.kind === 'review' ? [record] : [])),
    unreadable: files.filter(({ record }) => !record).map(unreadable),
  };
}

export function readApprovals(repository: Repository): ApprovalRecord[] {
  return readFolder(approvalsDir(repository), () => true).flatMap(({ record }) =>
    record?.kind === 'approval' ? [record] : [],
  );
}

export const commitFiles = (repository: Repository, commit: string): StoredFile[] =>
  readFolder(recordsDir(repository, commit), (record) => record.commit === commit);

export const rejectionFiles = (repository: Repository, tree: string): StoredFile[] =>
  readFolder(
    rejectionsDir(repository, tree),
    (record) => record.kind === 'review' && record.tree === tree && record.verdict !== 'ACCEPT',
  );

function readFolder(folder: string, belongs: (record: EvidenceRecord) => boolean): StoredFile[] {
  return listIfPresent(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const path = join(folder, name);
      const kind = name.slice(0, name.indexOf('.'));
      const file = readJson(path, validate);
      if (file.state === 'absent') return [];
      const sound = file.state === 'valid' && file.value.kind === kind && belongs(file.value);
      return [{ path, kind, record: sound ? file.value : null }];
    });
}

const unreadable = ({ kind, path }: StoredFile): CommitEvidence['unreadable'][number] => ({
  kind,
  message: `The ${kind} record ${path} is damaged, or belongs to another commit.`,
});
