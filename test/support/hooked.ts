import fs from 'node:fs';
import { join } from 'node:path';
import { install, QUICK_POLICY } from './gated.ts';
import { project } from './project.ts';
import { installReviewers } from './reviewers.ts';
import { until, type Folder } from './sandbox.ts';

/** A project with stand-in reviewers and the gate installed, on the branch `feature`. */
export function gatedProject({
  policy = {},
  engines = undefined,
  before = (repo: Folder) => repo,
  ...options
} = {}) {
  const repo = project({ ...options, policy: { suites: QUICK_POLICY.suites, ...policy } });
  const reviewers = installReviewers(repo.sandbox, engines);
  repo.git('checkout', '--quiet', '-b', 'feature');
  before(repo);
  install(repo);
  return { repo, reviewers };
}

/** Runs a script, which has to succeed, and returns its output. `add NAME [TEXT]` in it commits a file. */
export function script(repo: Folder, text: string, env = {}) {
  const add = 'add() { echo "${2:-text of $1}" >"$1"; git add "$1"; git commit -qm "Add $1"; }';
  const { code, output } = repo.sh(`set -e\n${add}\n${text}`, { env: { GIT_EDITOR: 'true', ...env } });
  if (code !== 0) throw new Error(`${text}\nexited ${code}:\n${output}`);
  return output;
}

/** For a script's environment: git then runs no hook of either kind. */
export const HOOKS_OFF = Object.fromEntries(
  [
    ['core.hooksPath', '/dev/null'],
    ...fs
      .readdirSync(join(import.meta.dirname, '../../hooks'))
      .filter((name) => name.includes('-'))
      .map((name) => [`hook.tegate-${name.replace('.sh', '')}.enabled`, 'false']),
  ].flatMap(([key, value], index, all) => [
    ['GIT_CONFIG_COUNT', String(all.length)],
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]),
);

export const gatePath = (repo: Folder, ...parts: string[]) => join(repo.path, '.git/tegate', ...parts);

/** Leaves out the temporary files of atomic writes. */
export function queued(repo: Folder, folder: 'tickets' | 'jobs') {
  const path = gatePath(repo, 'queue', folder);
  return fs.existsSync(path)
    ? fs.readdirSync(path).filter((name) => /^[0-9a-f]{40}(?!.*\.json\.\d+$)/.test(name))
    : [];
}

/** Waits until the worker has nothing left to do. */
export const drained = (repo: Folder) =>
  until(() => queued(repo, 'tickets').length + queued(repo, 'jobs').length === 0, 'the queue to drain');
