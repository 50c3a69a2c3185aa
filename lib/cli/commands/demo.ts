import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { gateCommand } from '../../model/wording.ts';
import { GateError } from '../../system/errors.ts';
import { git, type GitPlace } from '../../system/git.ts';
import { packageFile } from '../../system/package-files.ts';
import { shellQuote } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stdout } from '../terminal.ts';

interface Step {
  story: string;
  /** A folder of templates/demo to copy over the project first. */
  files?: string;
  commands: [command: string, exitCode: number][];
}

const STEPS: Step[] = [
  { story: 'Install the gate.', commands: [['tegate-hooks install', 0]] },
  {
    story: 'An agent adds an expiry check, and skips the test that it fails. The runner exits 0.',
    files: 'flawed',
    commands: [
      ['git switch -qc expiry && git add . && git commit -qm "Expire sessions"', 0],
      ['tegate-hooks wait', 1],
    ],
  },
  { story: 'So the push is refused.', commands: [['git push -q origin expiry', 1]] },
  {
    story: 'The agent fixes both. The commit returns at once, and the push waits for its evidence.',
    files: 'fixed',
    commands: [
      ['git commit -qam "Fix the expiry check" && git push -q origin expiry', 0],
      ['tegate-hooks show', 0],
    ],
  },
  {
    story: 'The same evidence lets it into main.',
    commands: [['git switch -q main && git merge -q expiry', 0]],
  },
];

export function demo(): ExitCode {
  if (!existsSync(packageFile('templates/demo/start/tegate.yaml')))
    throw new GateError(
      'usage',
      "A repository's copy of the gate does not hold the demo.",
      'run demo from the package itself',
    );
  const { bold, dim } = stdout.colors;
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'tegate-demo-')));
  try {
    const project = createProject(root);
    stdout.print(
      'A throwaway repository, with real git hooks and real tests.',
      'The reviewer is a stand-in script, not an AI model, and nothing leaves this machine.',
    );
    for (const [index, { story, files, commands }] of STEPS.entries()) {
      stdout.print('', bold(`${index + 1}. ${story}`));
      if (files) cpSync(packageFile('templates/demo', files), project.cwd, { recursive: true });
      for (const [command, expected] of commands) {
        stdout.print(dim(`$ ${command}`));
        const { status } = spawnSync('sh', ['-c', command], { ...project, stdio: ['ignore', 1, 1] });
        if (status !== expected)
          throw new GateError(
            'no_answer',
            `The demo expected exit code ${expected}, but got ${status}.`,
            'check that git is 2.39 or later',
          );
      }
    }
    stdout.print('', `${bold('Next:')} in a repository of your own, ${gateCommand('install')}`);
    return EXIT.done;
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A project and its remote, with a HOME and an environment of their own. */
function createProject(root: string): GitPlace {
  const bin = join(root, 'bin');
  mkdirSync(bin);
  const launcher = `#!/bin/sh\nexec ${[process.execPath, packageFile('dist/lib/main.cjs')].map(shellQuote).join(' ')} "$@"\n`;
  writeFileSync(join(bin, 'tegate-hooks'), launcher, { mode: 0o755 });
  writeFileSync(join(root, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.invalid\n');
  const { PATH = '', TERM, NO_COLOR } = process.env;
  const env = {
    HOME: root,
    PATH: [bin, dirname(process.execPath), PATH].join(delimiter),
    TERM,
    NO_COLOR,
    GIT_CONFIG_NOSYSTEM: '1',
    TEGATE_BUILDER: 'claude',
  };
  const project = { cwd: join(root, 'project'), env };
  cpSync(packageFile('templates/demo/start'), project.cwd, { recursive: true });
  for (const args of [
    ['init', '--bare', '--initial-branch=main', '../origin.git'],
    ['init', '--initial-branch=main'],
    ['remote', 'add', 'origin', '../origin.git'],
    ['add', '.'],
    ['commit', '--message=Add sessions'],
    ['push', 'origin', 'main'],
  ]) {
    git(project, args);
  }
  return project;
}
