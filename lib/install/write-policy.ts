import { existsSync } from 'node:fs';
import { parseDocument } from 'yaml';
import type { Installation } from '../evidence/installation.ts';
import { parsePolicy } from '../model/parse-policy.ts';
import { DEFAULT_REMOTES, POLICY_FILE, type Policy, type ReviewMode } from '../model/policy.ts';
import { gateCommand } from '../model/wording.ts';
import { decodeText } from '../system/decode.ts';
import { GateError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { replaceFile } from '../system/write-file.ts';
import { withPolicyKey } from './edit-policy.ts';
import { workingPolicyFile } from './policy-state.ts';
import { releaseBranches } from './release-branches.ts';
import { starterPolicy, type StarterPolicy } from './starter-policy.ts';

export interface PolicyChoices {
  builder?: string;
  review?: ReviewMode;
}

/** Without a policy to name command engines, a misspelt builder can be refused before anything is installed. */
export function checkChoices(repository: Repository, { builder }: PolicyChoices): void {
  if (builder !== undefined && !existsSync(workingPolicyFile(repository)))
    validPolicy(withPolicyKey('# suites:\n', ['builder'], builder));
}

/** The starter policy for this clone. Nothing is written yet. */
export async function draftStarter(
  repository: Repository,
  { defaultBranch, remotes }: Installation,
  { builder, review }: PolicyChoices,
): Promise<StarterPolicy> {
  const starter = await starterPolicy({
    root: repository.cwd,
    defaultBranch,
    releaseBranches: releaseBranches(repository, remotes),
    builder,
    reviewMode: review,
  });
  if (remotes.join() === DEFAULT_REMOTES.join()) return starter;
  const text = `${starter.text}\n# What these remotes hold on protected branches is trusted.\n`;
  return { ...starter, text: withPolicyKey(text, ['remotes'], remotes) };
}

/** Writes the choices into an existing policy, and keeps its line endings. True if that changed it. */
export function applyChoices(path: string, { builder, review }: PolicyChoices): boolean {
  if (builder === undefined && !review) return false;
  const bytes = readIfPresent(path);
  if (!bytes)
    throw new GateError('usage', `This branch has no ${POLICY_FILE} to edit.`, 'switch to one that has it');
  const before = decodeText(bytes);
  // The caller reports a file that cannot be read.
  if (parseDocument(before).errors.length > 0) return false;
  const withBuilder = builder === undefined ? before : withPolicyKey(before, ['builder'], builder);
  const text = review ? withPolicyKey(withBuilder, ['review', 'mode'], review) : withBuilder;
  if (text === before) return false;
  if (parsePolicy(bytes).valid || lacksSuites(text)) validPolicy(text);
  replaceFile(path, bytes.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  return true;
}

/** Whether the text is a starter whose only suite is still the commented example. */
export const lacksSuites = (text: string): boolean => /^# suites:/m.test(text) && !/^suites:/m.test(text);

/** For a text that only a choice can have spoilt, so the error names no line. A starter may still lack its suites. */
export function validPolicy(text: string): Policy {
  const parsed = parsePolicy(
    Buffer.from(lacksSuites(text) ? `${text}\nsuites: {none: {run: none}}\n` : text),
  );
  if (parsed.valid) return lacksSuites(text) ? { ...parsed.policy, suites: [] } : parsed.policy;
  throw new GateError('usage', parsed.error.replace(/^\S+ line \d+: /, ''), gateCommand('install', '--help'));
}
