import fs from 'node:fs';
import { expect } from 'chai';
import { count, expectGated, hookSnapshot, install, runsConfigHooks } from '../../support/gated.ts';
import { GITS, projectWith } from './tools.ts';

const NOTE = '#!/bin/sh\necho "theirs: $*" >>"$HOME/calls"\ncat >>"$HOME/calls"\n';

/** `needsMending` are the steps at which an older git cannot keep the tool from displacing the gate. */
const MANAGERS = {
  husky: {
    files: { '.husky/pre-push': './note.sh "$@"\n' },
    command: 'husky',
    needsMending: [],
  },
  lefthook: {
    files: {
      'lefthook.yml': { 'pre-push': { scripts: { 'note.sh': { runner: 'sh', use_stdin: true } } } },
      '.lefthook/pre-push/note.sh': NOTE,
    },
    command: 'lefthook install',
    needsMending: ['after', 'again'],
  },
  'simple-git-hooks': {
    files: { 'package.json': { 'simple-git-hooks': { 'pre-push': './note.sh "$@"' } } },
    command: 'simple-git-hooks',
    needsMending: [],
  },
  'pre-commit': {
    files: {
      '.pre-commit-config.yaml': {
        repos: [
          {
            repo: 'local',
            hooks: [
              {
                id: 'note',
                name: 'note',
                // pre-commit hands on the arguments and input as variables.
                entry: `sh -c 'echo "$PRE_COMMIT_LOCAL_BRANCH $PRE_COMMIT_TO_REF" | ./note.sh $PRE_COMMIT_REMOTE_NAME'`,
                language: 'system',
                stages: ['pre-push'],
                always_run: true,
              },
            ],
          },
        ],
      },
    },
    command: 'pre-commit install -t pre-commit -t pre-push',
    needsMending: [],
  },
};

function succeed(repo, command) {
  const { code, output } = repo.sh(command);
  expect(code, `${command}\n${output}`).to.equal(0);
}

let pushes = 0;

function expectTheirHookRuns(repo) {
  repo.write({ '../home/calls': '' });
  const commit = repo.commit({ 'a.txt': String((pushes += 1)) });
  succeed(repo, 'git push origin main');
  const calls = repo.read('../home/calls');
  expect(count(calls, 'theirs: origin'), calls).to.equal(1);
  expect(calls).to.include(`refs/heads/main ${commit}`);
}

for (const [gitName, git] of Object.entries(GITS)) {
  describe(`beside other tools, with ${gitName}`, () => {
    for (const [name, { files, command, needsMending }] of Object.entries(MANAGERS)) {
      for (const order of ['before', 'after']) {
        it(`${name}, installed ${order} the gate and again`, () => {
          const repo = projectWith(git, { ...files, 'note.sh': NOTE });
          const refused = repo.git('commit-tree', '-p', 'HEAD', '-m', 'No evidence', 'HEAD^{tree}');
          if (order === 'before') succeed(repo, command);
          const before = hookSnapshot(repo);
          install(repo);
          for (const step of [order, 'again']) {
            if (step !== 'before') succeed(repo, command);
            if (!needsMending.includes(step) || runsConfigHooks(repo))
              expect(repo.run(['git', 'push', 'origin', `${refused}:refs/heads/x`]).output, step).to.include(
                'refused the push',
              );
            expectGated(repo);
            expectTheirHookRuns(repo);
          }
          const { code, stdout } = repo.gate('doctor');
          expect(code, stdout).to.equal(0);

          repo.gate('uninstall');
          if (order === 'before') expect(hookSnapshot(repo)).to.equal(before);
          expect(hookSnapshot(repo)).not.to.match(/tegate(?!-test)/);
          expectTheirHookRuns(repo);
        });
      }
    }

    it('husky, brought into the project after the gate', () => {
      const repo = install(projectWith(git, { 'note.sh': NOTE }));
      succeed(repo.write(MANAGERS.husky.files), 'husky');
      expect(repo.gate('status').stderr.includes('switched off')).to.equal(!runsConfigHooks(repo));
      expectTheirHookRuns(repo);
      repo.git('clean', '-fdx');
      expectGated(repo, { env: { HUSKY: '0' } });
    });

    const LFS_ORDERS = {
      'before the gate': ['git lfs install', 'tegate-hooks install'],
      'after the gate': ['tegate-hooks install', 'git lfs install --skip-repo'],
      'by force, and again': [
        'git lfs install',
        'tegate-hooks install',
        'git lfs install --force',
        'tegate-hooks status',
      ],
    };
    for (const [order, steps] of Object.entries(LFS_ORDERS)) {
      it(`git-lfs, installed ${order}`, () => {
        const repo = projectWith(git);
        for (const step of [...steps, 'git lfs track "*.bin"']) succeed(repo, step);
        if (runsConfigHooks(repo)) succeed(repo, 'git lfs install');
        repo.commit({ 'large.bin': 'large' });
        succeed(repo, 'git push');
        expect(fs.readdirSync(`${repo.path}.git/lfs/objects`)).to.have.length(1);
        expectGated(repo);
      });
    }
  });
}
