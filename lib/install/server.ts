import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { derivedDir } from '../evidence/layout.ts';
import { PolicyFiles } from '../landing/policy-files.ts';
import {
  fixServerBranch,
  likelyDefaultBranch,
  policyOfBranch,
  serverBranchFile,
  serverRefs,
} from '../landing/server-trust.ts';
import { POLICY_FILE } from '../model/policy.ts';
import { gateCommand } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { listIfPresent, readIfPresent } from '../system/files.ts';
import { git, gitOrNull } from '../system/git.ts';
import { packageFile } from '../system/package-files.ts';
import type { Repository } from '../system/repository.ts';
import { holdsOtherHook, moveHook } from './carriers/hook-files.ts';
import { defaultHooksDir } from './layout.ts';
import { putFile } from './put-file.ts';
import { installRuntime, removeRuntime } from './runtime.ts';

const SIGNATURE = 'Written by `tegate-hooks install --server`';
const CALL = '"$GIT_DIR/hooks/pre-receive"';

const hookFile = (repository: Repository): string => join(defaultHooksDir(repository), 'pre-receive');
const keptFile = ({ commonDir }: Repository): string => join(commonDir, 'hooks.before-tegate', 'pre-receive');

export const isServerInstalled = (repository: Repository): boolean =>
  readIfPresent(hookFile(repository))?.includes(SIGNATURE) ?? false;

/** Sets up `pre-receive`, and returns lines to print. */
export function installServer(repository: Repository): string[] {
  if (git(repository, ['rev-parse', '--is-bare-repository']) !== 'true') {
    const next = `cd into the repository that people push to, and run ${gateCommand('install', '--server')}`;
    throw new GateError('usage', '--server is for a bare repository, and this is none.', next);
  }
  installRuntime(repository);
  const hook = hookFile(repository);
  if (holdsOtherHook(hook) && !isServerInstalled(repository)) moveHook(hook, keptFile(repository));
  putFile(hook, readFileSync(packageFile('templates/pre-receive.sh')), { executable: true });
  const policyLines = settlePolicy(repository);
  requireReachable(repository);
  return [
    'pre-receive now refuses each pushed branch and tag that lacks published evidence.',
    ...(existsSync(keptFile(repository))
      ? [`The earlier hook still runs, from ${keptFile(repository)}.`]
      : []),
    ...policyLines,
  ];
}

/** Puts the earlier hook back, and returns lines to print: none if this is no server. The published records stay. */
export function uninstallServer(repository: Repository): string[] {
  if (!isServerInstalled(repository)) return [];
  const [hook, kept] = [hookFile(repository), keptFile(repository)];
  const hadOther = holdsOtherHook(kept);
  if (hadOther) renameSync(kept, hook);
  else rmSync(hook);
  for (const path of [serverBranchFile(repository), derivedDir(repository)])
    rmSync(path, { recursive: true, force: true });
  removeRuntime(repository);
  for (const folder of [dirname(kept), repository.gateDir])
    if (existsSync(folder) && listIfPresent(folder).length === 0) rmdirSync(folder);
  return [
    `Removed pre-receive${hadOther ? ', and put the earlier one back' : ''}. Pushes are no longer checked.`,
  ];
}

function settlePolicy(repository: Repository): string[] {
  const refs = serverRefs(repository);
  const branch = likelyDefaultBranch(repository, refs);
  const found =
    branch &&
    policyOfBranch(repository, new PolicyFiles(repository), branch, refs.get(`refs/heads/${branch}`));
  if (!found) {
    rmSync(serverBranchFile(repository), { force: true });
    return [
      `There is no policy here yet. Every push is refused until one brings ${POLICY_FILE} to ${branch ?? 'the default branch'}.`,
    ];
  }
  fixServerBranch(repository, branch);
  if (!found.parsed.valid)
    return [
      `The policy on ${branch} is invalid, so only a waiver or an approved fix gets in: ${found.parsed.error}`,
    ];
  const { publish, signers } = found.parsed.policy;
  return [
    `It judges by the policy on ${branch}${signers ? `, and counts only records signed by a key in ${signers}` : ''}.`,
    ...(signers ? [] : ['That policy names no signers, so anyone who can push can also write the evidence.']),
    ...(publish ? [] : [`It lacks "publish: true", so each push needs ${gateCommand('publish')} first.`]),
  ];
}

/** A folder named by `core.hooksPath` may serve other repositories too, so it is not this one's to change. */
function requireReachable(repository: Repository): void {
  const folder = gitOrNull(repository, ['config', '--type=path', 'core.hooksPath']);
  const running = folder && resolve(repository.commonDir, folder, 'pre-receive');
  if (!running || running === hookFile(repository) || readIfPresent(running)?.includes(CALL)) return;
  throw new GateError(
    'usage',
    `Nothing is enforced yet: core.hooksPath makes git run ${running} instead of this repository's hook.`,
    `have that script pass its input to ${CALL} and fail when it fails, or unset core.hooksPath`,
  );
}
