import { existsSync } from 'node:fs';
import { unfollowPublished } from '../../evidence/notes-remote.ts';
import { uninstallAgentHooks } from '../../install/agents/index.ts';
import { removeCarriers } from '../../install/carriers/index.ts';
import { unshare } from '../../install/husky.ts';
import { removeRuntime } from '../../install/runtime.ts';
import { uninstallServer } from '../../install/server.ts';
import { stopWorker } from '../../install/stop-worker.ts';
import { POLICY_FILE } from '../../model/policy.ts';
import { remove } from '../../suites/checkout/remove.ts';
import { cacheDir } from '../../system/cache-dir.ts';
import { listIfPresent } from '../../system/files.ts';
import { openRepository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stdout } from '../terminal.ts';

export async function uninstall({ purge }: { purge?: boolean }): Promise<ExitCode> {
  const repository = openRepository();
  const hadGateDir = existsSync(repository.gateDir);
  const unshared = repository.worktree ? unshare(repository) : [];
  const agents = uninstallAgentHooks(repository);
  const server = uninstallServer(repository);
  const wasInstalled = removeCarriers(repository);
  unfollowPublished(repository);
  // Without its runtime, a worker that is just starting cannot go on.
  removeRuntime(repository);
  await stopWorker(repository);
  if (purge) await remove(cacheDir(repository));
  if (purge || listIfPresent(repository.gateDir).length === 0) await remove(repository.gateDir);

  const evidence = purge
    ? 'Deleted the records, logs and checkouts.'
    : `Kept ${POLICY_FILE} and the evidence; --purge deletes the evidence too.`;
  const lines = [
    ...server,
    ...(wasInstalled ? ['Removed the hooks. Merges and pushes are no longer gated.'] : []),
    ...(wasInstalled || server.length > 0 ? [] : ['No hooks were installed in this clone.']),
    ...(unshared.length > 0
      ? [`Took the gate out of ${unshared.join(' and ')}. Committing that ends it for new clones too.`]
      : []),
    ...agents,
    ...(hadGateDir && server.length === 0 ? [evidence] : []),
  ];
  stdout.print(...lines.map(printable));
  return EXIT.done;
}
