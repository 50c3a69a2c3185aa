import { join } from 'node:path';
import type { Suite } from '../model/policy.ts';
import { fileKey } from '../system/digest.ts';
import type { Repository } from '../system/repository.ts';

/** All records of a commit, with `history/` for withdrawn ones and `inventories/` for its test lists. */
export const recordsDir = ({ gateDir }: Repository, commit = ''): string => join(gateDir, 'records', commit);

/** Copies of rejections under the tree that was rejected, so that they outlive an amend. */
export const rejectionsDir = ({ gateDir }: Repository, tree = ''): string =>
  join(gateDir, 'rejections', tree);

/** Approvals hold for later commits too, so they lie apart from any one commit's records. */
export const approvalsDir = ({ gateDir }: Repository): string => join(gateDir, 'approvals');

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

export const inventoryFile = (repository: Repository, commit: string, suite: Suite): string =>
  join(recordsDir(repository, commit), 'inventories', `${fileKey(suite.name + suite.definition)}.json`);

const suiteKey = (name: string): string => (/^[a-z0-9][a-z0-9_-]{0,60}$/.test(name) ? name : fileKey(name));
