import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { QUICK_POLICY } from '../../support/gated.ts';
import { project } from '../../support/project.ts';
import { Sandbox } from '../../support/sandbox.ts';

const tools = join(process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools'), 'coexistence');

export const npmPackage = (name) => join(tools, 'npm/node_modules', name);

export const GITS = { "this machine's git": which.sync('git'), 'the newest git': join(tools, 'git/bin/git') };

export function useGit(sandbox: Sandbox, git) {
  fs.rmSync(join(sandbox.bin, 'git'), { force: true });
  fs.symlinkSync(fs.realpathSync(git), join(sandbox.bin, 'git'));
}

/** A project whose PATH has this git and the other tools. */
export function projectWith(git, files = {}) {
  const sandbox = new Sandbox();
  useGit(sandbox, git);
  const programs = {
    'others/bin': ['pre-commit', 'git-lfs'],
    'npm/node_modules/.bin': ['husky', 'lefthook', 'simple-git-hooks'],
  };
  for (const [folder, names] of Object.entries(programs))
    for (const name of names)
      fs.symlinkSync(fs.realpathSync(join(tools, folder, name)), join(sandbox.bin, name));
  return project({ sandbox, policy: QUICK_POLICY, files });
}
