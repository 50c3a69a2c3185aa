import { join } from 'node:path';
import { runWorker } from '../../queue/worker.ts';
import { withoutGitHookVariables } from '../../system/environment.ts';
import { messageOf } from '../../system/errors.ts';
import { EXIT } from '../exit-codes.ts';

// Started in the common git folder. Naming it outright keeps `safe.bareRepository` from hiding it.
const commonDir = process.cwd();
const env = { ...withoutGitHookVariables(process.env), GIT_DIR: commonDir };
const repository = { cwd: commonDir, env, worktree: null, commonDir, gateDir: join(commonDir, 'tegate') };

function onError(error: unknown): void {
  const frames =
    error instanceof Error ? (error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []) : [];
  console.error(
    [`${new Date().toISOString()} ${messageOf(error).replaceAll('\n', ' ')}`, ...frames].join('\n'),
  );
}

// The log may be on a full disk.
process.stderr.on('error', () => undefined);
process.on('SIGHUP', () => undefined);

runWorker(repository, { onError, onLockLost: () => process.exit(EXIT.noAnswer) }).then(
  (isDrained) => process.exit(isDrained ? EXIT.done : EXIT.noAnswer),
  (error: unknown) => {
    onError(error);
    process.exit(EXIT.noAnswer);
  },
);
