import { join } from 'node:path';
import { PolicyFiles, policyWorktree, WORKING_FILE, type FoundPolicy } from '../landing/policy-files.ts';
import { trustOfClone } from '../landing/trust.ts';
import { digestOfParsed, POLICY_FILE, type ParsedPolicy } from '../model/policy.ts';
import type { Repository } from '../system/repository.ts';

export interface PolicyState {
  /** Where the working file is, or would be. */
  path: string;
  working: ParsedPolicy | null;
  inForce: FoundPolicy | null;
  /** Says so if the working file differs from the policy in force. */
  pendingEdit: string | null;
}

export const workingPolicyFile = (repository: Repository): string =>
  join(policyWorktree(repository) ?? repository.cwd, POLICY_FILE);

export function readPolicyState(repository: Repository): PolicyState {
  const files = new PolicyFiles(repository);
  const working = files.first([WORKING_FILE])?.parsed ?? null;
  const inForce = files.first(trustOfClone(repository, files, ['HEAD']).policyPlaces('HEAD', null));
  const differs = working && inForce && digestOfParsed(working) !== digestOfParsed(inForce.parsed);
  const pendingEdit = differs
    ? `This ${POLICY_FILE} is not yet in force: the one from ${inForce.name} holds until the edit has landed or a person has approved it.`
    : null;
  return { path: workingPolicyFile(repository), working, inForce, pendingEdit };
}
