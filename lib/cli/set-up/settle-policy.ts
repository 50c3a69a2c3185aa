import { writeFileSync } from 'node:fs';
import type { Installation } from '../../evidence/installation.ts';
import { readPolicyState, type PolicyState } from '../../install/policy-state.ts';
import type { StarterPolicy } from '../../install/starter-policy.ts';
import {
  applyChoices,
  draftStarter,
  lacksSuites,
  validPolicy,
  type PolicyChoices,
} from '../../install/write-policy.ts';
import { POLICY_FILE, type Policy } from '../../model/policy.ts';
import { usableEngines } from '../../review/engines/index.ts';
import { GateError } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { isPersonPresent } from '../person.ts';

export interface SettledPolicy extends Pick<PolicyState, 'path' | 'pendingEdit'> {
  policy: Policy;
  action: 'wrote' | 'edited' | 'kept';
  /** What was detected, if the file is the one that `install` writes. */
  starter: StarterPolicy | null;
}

/** Writes the starter policy if there is none, and puts the user's choices into the one there is. */
export async function settlePolicy(
  repository: Repository,
  installation: Installation,
  choices: PolicyChoices,
): Promise<SettledPolicy> {
  const { path, working, inForce } = readPolicyState(repository);
  if (!working && !inForce) return writeStarter(repository, installation, choices, path);

  const action = applyChoices(path, choices) ? 'edited' : 'kept';
  const state = readPolicyState(repository);
  const parsed = state.working ?? state.inForce?.parsed;
  if (parsed?.valid) return { ...state, policy: parsed.policy, action, starter: null };
  // A starter that found no suite is invalid, but running `install` again is no mistake.
  const text = readIfPresent(path)?.toString() ?? '';
  if (lacksSuites(text)) {
    return { ...state, policy: validPolicy(text), action, starter: null };
  }
  const place = state.working ? '' : ` (in ${state.inForce?.name})`;
  throw new GateError(
    'usage',
    `${parsed?.error}${place}\nThe hooks are installed, and let nothing through under a broken policy.`,
    `fix ${POLICY_FILE}`,
  );
}

async function writeStarter(
  repository: Repository,
  installation: Installation,
  choices: PolicyChoices,
  path: string,
): Promise<SettledPolicy> {
  const starter = await draftStarter(repository, installation, choices);
  const policy = validPolicy(starter.text);
  if (!choices.review && isPersonPresent()) {
    const { offerReviewMode } = await import('./offers.ts');
    const review = await offerReviewMode(policy, usableEngines(policy, process.env));
    if (review) return writeStarter(repository, installation, { ...choices, review }, path);
  }
  writeFileSync(path, starter.text);
  return { path, policy, action: 'wrote', starter, pendingEdit: null };
}
