import { join } from 'node:path';
import type { Repository } from '../system/repository.ts';

/** All records of a commit, with `history/` for withdrawn ones and `inventories/` for its test lists. */
export const recordsDir = ({ gateDir }: Repository, commit = ''): string => join(gateDir, 'records', commit);

/** Copies of rejections under the tree that was rejected, so that they outlive an amend. */
export const rejectionsDir = ({ gateDir }: Repository, tree = ''): string =>
  join(gateDir, 'rejections', tree);

/** Approvals hold for later commits too, so they lie apart from any one commit's records. */
export const approvalsDir = ({ gateDir }: Repository): string => join(gateDir, 'approvals');

export const derivedDir = ({ gateDir }: Repository): string => join(gateDir, 'derived');

export const logsDir = ({ gateDir }: Repository, commit = ''): string => join(gateDir, 'logs', commit);

/** The log of a suite, or of `setup`, `build` or `review`. */
export function logFile(
  repository: Repository,
  commit: string,
  step: { suite: string } | 'setup' | 'build' | 'review',
): string {
  return join(
    logsDir(repository, commit),
    `${typeof step === 'string' ? step : `suite-${suiteKey(step.suite)}`}.log`,
  );
}

export const inventoriesDir = (repository: Repository, commit: string): string =>
  join(recordsDir(repository, commit), 'inventories');

/** Safe as a file name whatever it holds, also where upper and lower case are the same. */
const suiteKey = (name: string): string =>
  name.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(36)}`).slice(0, 200);
