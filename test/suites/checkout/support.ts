import { join } from 'node:path';
import { stringify } from 'yaml';
import { parsePolicy } from '../../../lib/model/parse-policy.ts';
import { prepareCheckout } from '../../../lib/suites/checkout/index.ts';
import { openRepository } from '../../../lib/system/repository.ts';
import { Folder } from '../../support/sandbox.ts';

/** Runs `action` with the sandbox's cache folder as this process's own. */
export async function withCacheOf(sandbox, action) {
  const before = { HOME: process.env.HOME, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? '' };
  Object.assign(process.env, { HOME: sandbox.home, XDG_CACHE_HOME: join(sandbox.home, '.cache') });
  try {
    return await action();
  } finally {
    Object.assign(process.env, before);
  }
}

/** Checks out a commit of `project`. `folder` is the checkout, and `steps` are the commands that ran. */
export async function checkOut(project, policy = {}, { commit = 'HEAD', signal = undefined } = {}) {
  const { sandbox } = project;
  const text =
    typeof policy === 'string' ? policy : stringify({ suites: { unit: { run: 'true' } }, ...policy });
  const parsed = parsePolicy(Buffer.from(text));
  if (!parsed.valid) throw new Error(parsed.error);
  const progress = [];
  const checkout = await withCacheOf(sandbox, () =>
    prepareCheckout({
      repository: openRepository(project.path, sandbox.env),
      commit: project.git('rev-parse', commit),
      policy: parsed.policy,
      worktree: project.path,
      env: { ...sandbox.env, CI: 'true' },
      signal: signal ?? new AbortController().signal,
      onProgress: (line) => progress.push(line),
    }),
  );
  const steps = progress.filter((line) => /^(setup|build): /.test(line));
  return { ...checkout, steps, folder: new Folder(sandbox, checkout.dir) };
}

/** As `checkOut`, which has to succeed. */
export async function ready(...args) {
  const checkout = await checkOut(...args);
  if (!checkout.ready) throw new Error(checkout.problem.message);
  return checkout;
}

/** The content of every file in a folder, but for its own `.git`. */
export function filesIn(folder) {
  const paths = folder
    .sh('find . -path ./.git -prune -o ! -type d -print')
    .stdout.split('\n')
    .filter(Boolean);
  return Object.fromEntries(paths.map((path) => [path.slice(2), folder.read(path)]));
}
