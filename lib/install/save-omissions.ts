import { join } from 'node:path';
import { isSeq, parseDocument } from 'yaml';
import type { Omission } from '../model/decision.ts';
import { parsePolicy } from '../model/parse-policy.ts';
import { POLICY_FILE, type AllowedOmission } from '../model/policy.ts';
import { decodeText } from '../system/decode.ts';
import { GateError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';

/** One entry for each filter, else for each file; tests that belong to no file are named one by one. */
export function proposeEntries(
  omissions: Omission[],
  note: Pick<AllowedOmission, 'reason' | 'approved_by'>,
): AllowedOmission[] {
  const entries = omissions.flatMap(({ suite, kind, file, filter, tests }): AllowedOmission[] => {
    const scope = { ...(suite ? { suite } : {}), kind };
    if (filter) return [{ ...scope, filter }];
    if (file) return [{ ...scope, file: file.replace(/[*?()[\]{}]|^!/g, '\\$&') }];
    return tests.length > 0 ? tests.map((test) => ({ ...scope, test })) : [scope];
  });
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), { ...entry, ...note }])).values()];
}

export interface PolicyDraft {
  path: string;
  text: string;
  digest: string;
}

/** The working policy with the entries added, its comments and line endings kept. Nothing is written yet. */
export function draftPolicy(worktree: string, entries: AllowedOmission[]): PolicyDraft {
  const path = join(worktree, POLICY_FILE);
  const bytes = readIfPresent(path);
  if (!bytes)
    throw new GateError(
      'usage',
      `There is no ${POLICY_FILE} in this worktree to save to.`,
      'approve without --save',
    );
  digestOfValid(bytes);
  const document = parseDocument(decodeText(bytes), { merge: true });
  if (!isSeq(document.get('allowed_omissions'))) document.set('allowed_omissions', document.createNode([]));
  const list = document.get('allowed_omissions');
  if (isSeq(list)) {
    list.flow = false;
    list.items.push(...entries.map((entry) => document.createNode(entry)));
  }
  const clean = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const text = bytes.includes('\r\n') ? clean.replaceAll('\n', '\r\n') : clean;
  return { path, text, digest: digestOfValid(Buffer.from(text)) };
}

function digestOfValid(bytes: Buffer): string {
  const parsed = parsePolicy(bytes);
  if (!parsed.valid)
    throw new GateError('usage', `${parsed.error} (in the working file)`, `fix ${POLICY_FILE}`);
  return parsed.policy.digest;
}
