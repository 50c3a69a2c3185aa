import { existsSync } from 'node:fs';
import { subscribeToPublished } from '../../evidence/notes-remote.ts';
import { startHusky } from '../../install/husky.ts';
import { installGate } from '../../install/install-gate.ts';
import { isInstalled } from '../../install/layout.ts';
import { workingPolicyFile } from '../../install/policy-state.ts';
import { PolicyFiles, WORKING_FILE } from '../../landing/policy-files.ts';
import { repositoryIfAny } from '../../system/repository.ts';
import { RUN_TAG } from '../../system/strays.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stderr } from '../terminal.ts';

/** `install` as npm's prepare script runs it: it asks nothing, edits no file of the project, and is quiet when done. */
export function prepare(): ExitCode {
  const repository = repositoryIfAny();
  if (!repository?.worktree) return EXIT.done;
  if (isInstalled(repository)) {
    const { mended } = installGate(repository);
    if (mended) stderr.print(`tegate: ${mended}`);
    return EXIT.done;
  }
  const isAutomated = !['', '0', 'false'].includes(process.env.CI ?? '') || RUN_TAG in process.env;
  // Without a policy this is some other repository that the package happens to lie in.
  if (isAutomated || !existsSync(workingPolicyFile(repository))) return EXIT.done;
  startHusky(repository);
  installGate(repository);
  const parsed = new PolicyFiles(repository).first([WORKING_FILE])?.parsed;
  if (parsed?.valid) subscribeToPublished(repository, parsed.policy);
  stderr.print('tegate: installed the hooks. A merge or push now needs passing tests and a review.');
  return EXIT.done;
}
