import { basename, dirname, join, resolve } from 'node:path';
import { GateError } from './errors.ts';
import { gitOrNull, gitResult, type GitPlace } from './git.ts';

export interface Repository extends GitPlace {
  /** The top of the current worktree; null in a bare repository or inside the git folder. */
  worktree: string | null;
  /** The git folder that all worktrees share. */
  commonDir: string;
  /** `<commonDir>/tegate`: the runtime, tickets, records and logs. */
  gateDir: string;
}

let here: Repository | undefined;

/** The repository at `cwd`. Git is asked only once about the one that this process runs in. */
export const openRepository = (cwd?: string, env?: NodeJS.ProcessEnv): Repository =>
  cwd === undefined ? (here ??= locate('.')) : locate(cwd, env);

export function repositoryIfAny(cwd?: string): Repository | null {
  try {
    return openRepository(cwd);
  } catch (error) {
    if (error instanceof GateError && error.kind === 'usage') return null;
    throw error;
  }
}

function locate(cwd: string, env?: NodeJS.ProcessEnv): Repository {
  // Without a worktree git prints the common folder and then fails, which saves a second call.
  const args = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel'];
  const { stdout, stderr } = gitResult({ cwd, env }, args, { allowExit: [128] });
  const [common, top] = stdout.toString().split('\n');
  if (!common) {
    const cause = stderr.trim().replace(/^fatal: /, '');
    throw new GateError(
      'usage',
      `No usable git repository here: ${cause}`,
      'cd into a repository, or run git init',
    );
  }
  const commonDir = resolve(common);
  const worktree = top ? resolve(top) : null;
  return { cwd: worktree ?? resolve(cwd), env, worktree, commonDir, gateDir: join(commonDir, 'tegate') };
}

/** The worktree that holds the common git folder; null if that lies elsewhere, as in a bare repository. */
export const worktreeOfCommonDir = ({ commonDir }: Repository): string | null =>
  basename(commonDir) === '.git' ? dirname(commonDir) : null;

/** The checked-out branch; null when HEAD is detached. */
export function currentBranch(place: GitPlace): string | null {
  return gitOrNull(place, ['symbolic-ref', '--quiet', 'HEAD'])?.replace(/^refs\/heads\//, '') ?? null;
}
