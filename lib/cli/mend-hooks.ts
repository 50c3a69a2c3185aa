import { spawnSync } from 'node:child_process';
import { isStampCurrent } from '../install/carriers/stamp.ts';
import { isInstalled } from '../install/layout.ts';
import { packageFile } from '../system/package-files.ts';
import { repositoryIfAny } from '../system/repository.ts';

/** Puts back hooks that another tool switched off or a move broke, and says so on stderr. */
export function mendHooks(): void {
  const repository = repositoryIfAny();
  if (!repository || !isInstalled(repository) || isStampCurrent(repository)) return;
  // In a process of its own, so that no other command pays for loading it, or fails with it.
  spawnSync(process.execPath, [packageFile('dist/lib/mend.cjs')], { stdio: ['ignore', 'ignore', 'inherit'] });
}
