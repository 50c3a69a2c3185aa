import { existsSync } from 'node:fs';
import { startHusky } from '../../install/husky.ts';
import { installGate } from '../../install/install-gate.ts';
import { isInstalled } from '../../install/layout.ts';
import { workingPolicyFile } from '../../install/policy-state.ts';
import { RUN_TAG } from '../../system/strays.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { repositoryIfAny } from '../mend-hooks.ts';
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
  stderr.print('tegate: installed the hooks. A merge or push now needs passing tests and a review.');
  return EXIT.done;
}
