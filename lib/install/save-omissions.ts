import { join } from 'node:path';
import type { Omission } from '../model/decision.ts';
import { parsePolicy } from '../model/parse-policy.ts';
import { POLICY_FILE, type AllowedOmission } from '../model/policy.ts';
import { decodeText } from '../system/decode.ts';
import { GateError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { withListEntries } from './edit-policy.ts';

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
  const clean = withListEntries(decodeText(bytes), 'allowed_omissions', entries);
  const text = bytes.includes('\r\n') ? clean.replaceAll('\n', '\r\n') : clean;
  return { path, text, digest: digestOfValid(Buffer.from(text)) };
}

function digestOfValid(bytes: Buffer): string {
  const parsed = parsePolicy(bytes);
  if (!parsed.valid)
    throw new GateError('usage', `${parsed.error} (in the working file)`, `fix ${POLICY_FILE}`);
  return parsed.policy.digest;
}
