import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import {
  count,
  expectGated,
  hookSnapshot,
  install,
  QUICK_POLICY,
  runsConfigHooks,
} from '../support/gated.ts';
import { isRunning } from '../support/processes.ts';
import { project } from '../support/project.ts';
import { until } from '../support/sandbox.ts';

const start = (options = {}) => project({ policy: QUICK_POLICY, ...options });
const exists = (repo, path) => fs.existsSync(join(repo.path, path));

const RECORDER = '#!/bin/sh\n{ echo "${0##*/} $*"; cat; } >>"$HOME/calls"\n';
const calls = (repo) => repo.read('../home/calls');

describe('hooks that were there', () => {
  const PLACES = {
    '.git/hooks': () => {},
    '.githooks': (repo) => repo.git('config', 'core.hooksPath', '.githooks'),
    '../home/hooks': (repo) => repo.git('config', '--global', 'core.hooksPath', '~/hooks'),
    './.git/hooks': (repo) => repo.write({ '.pre-commit-config.yaml': 'repos: []\n' }),
  };
  for (const [folder, arrange] of Object.entries(PLACES)) {
    it(`keep running from ${folder}, once and with their input, and are restored exactly`, () => {
      const repo = start({ files: { '.gitignore': '.githooks\n' } });
      arrange(repo);
      const events = ['commit-msg', 'post-commit', 'pre-push', 'reference-transaction'];
      repo.write(Object.fromEntries(events.map((event) => [`${folder}/${event}`, RECORDER])));
      const before = hookSnapshot(repo);
      const installed = hookSnapshot(install(repo));
      expect(hookSnapshot(install(repo))).to.equal(installed);

      const commit = repo.commit({ 'a.txt': 'a' });
      repo.git('push', '--quiet', 'origin', 'main:other');
      const zeros = '0'.repeat(40);
      for (const call of [
        'commit-msg .git/COMMIT_EDITMSG\n',
        'post-commit \n',
        `pre-push origin ${repo.path}.git\nrefs/heads/main ${commit} refs/heads/other ${zeros}\n`,
        `reference-transaction committed\n${zeros} ${commit} refs/remotes/origin/other\n`,
      ])
        expect(count(calls(repo), call), call).to.equal(1);
      expectGated(repo);

      expect(repo.gate('uninstall').code).to.equal(0);
      expect(hookSnapshot(repo)).to.equal(before);
    });
  }

  it('can still refuse a push that the gate allows', () => {
    const repo = install(start().write({ '.git/hooks/pre-push': '#!/bin/sh\necho mine; exit 1\n' }));
    const push = repo.run(['git', 'push', 'origin', 'main:other']);
    expect([push.code, push.output.includes('mine')]).to.eql([1, true]);
  });
});

describe('a carrier that was switched off', () => {
  it('is mended by any command, which says so once', () => {
    const repo = install(start());
    repo.sh('rm -r .git/hooks; git config --remove-section hook.tegate-pre-push');
    expect(repo.gate('check').stderr).to.match(/^tegate: the hooks had been switched off.*\n$/);
    expect(repo.gate('check').stderr).to.equal('');
    expectGated(repo);
  });

  const EDITS = {
    overwrites: `printf '#!/bin/sh\\necho mine\\n' >.git/hooks/pre-push`,
    'appends to': 'echo "echo mine" >>.git/hooks/pre-push',
  };
  for (const [edit, command] of Object.entries(EDITS)) {
    it(`is mended by the next commit when someone ${edit} it, and their hook runs`, () => {
      const repo = install(start());
      repo.sh(`${command}; chmod +x .git/hooks/pre-push`);
      expect(count(expectGated(repo), 'mine')).to.equal(1);
      repo.gate('uninstall');
      expect(repo.read('.git/hooks/pre-push')).to.match(/^(#!\/bin\/sh\n)?echo mine\n$/);
    });
  }
});

describe('a runtime that is missing or damaged', () => {
  const DAMAGE = {
    missing: 'rm -r .git/tegate/runtime',
    emptied: 'for f in .git/tegate/runtime/hooks/*; do : >$f; done',
    garbled: 'for f in .git/tegate/runtime/hooks/*; do echo "if (" >$f; done',
  };
  for (const [state, command] of Object.entries(DAMAGE)) {
    it(`refuses pushes and merges when ${state}, lets the rest work, and is mended by install`, () => {
      const repo = install(start());
      repo.sh(command);
      repo.git('checkout', '--quiet', '-b', 'feature');
      repo.commit({ 'a.txt': 'a' });
      for (const step of ['checkout -q main', 'reset -q --hard', 'gc -q']) repo.git(...step.split(' '));
      for (const step of ['push origin feature', 'merge feature']) {
        const { code, stderr } = repo.sh(`git ${step}`);
        expect(code).not.to.equal(0);
        expect(stderr).to.include('missing or damaged').and.include('tegate-hooks install');
      }
      expect(repo.git('status', '--porcelain')).to.equal('');
      install(repo).git('push', '--quiet', 'origin', 'feature');
    });
  }

  it('is no reason for the copy itself to drop a hook, and its doctor names the damage', () => {
    const repo = install(start());
    repo.sh('rm .git/tegate/runtime/hooks/pre-push.sh; .git/tegate/bin/tegate-hooks install');
    expect(repo.sh('git push origin main:other').stderr).to.include('missing or damaged');
    expect(repo.sh('.git/tegate/bin/tegate-hooks doctor').stdout).to.include('hooks/pre-push.sh');
    repo.sh(repo.gateJson('doctor').json.checks.find(({ next }) => next).next);
    expect(repo.gate('doctor').code).to.equal(0);
  });

  it('does not arise when install is run from the copy itself', () => {
    const repo = install(start());
    expect(repo.sh('find .git/tegate/runtime/dist -name "*.sh" ! -perm -100').stdout).to.equal('');
    expect(repo.run(['.git/tegate/bin/tegate-hooks', 'install']).code).to.equal(0);
    expectGated(repo);
  });
});

describe('the runtime', () => {
  it("adds none of the demo's tests to the project's own run", () => {
    const repo = install(start());
    expect(repo.run(['node', '--test']).output).not.to.include('session');
    expect(repo.run(['.git/tegate/bin/tegate-hooks', 'demo']).code).to.equal(2);
  });
});

describe('uninstall', () => {
  it('stops the worker and what it runs', async () => {
    const suites = { unit: { run: 'echo $$ >"$HOME/pid"; sleep 600', runner: 'exit-code' } };
    const repo = install(start({ policy: { ...QUICK_POLICY, suites } }));
    repo.commit({ 'a.txt': 'a' });
    await until(() => exists(repo, '../home/pid') && repo.read('../home/pid'));
    const pids = [repo.read('../home/pid'), repo.read('.git/tegate/queue/worker.pid')].map(Number);
    repo.gate('uninstall');
    await until(() => !pids.some(isRunning));
    expect(repo.gate('check').stderr).to.equal('');
    repo.git('push', '--quiet');
  });

  it('keeps the evidence unless it is asked to purge', () => {
    const repo = install(start());
    repo.commit({ 'a.txt': 'a' });
    expect(repo.gate('wait').code).to.equal(0);
    repo.gate('uninstall');
    expect(repo.gate('check').code).to.equal(0);
    expect(repo.gate('status').stdout).to.include('The hooks are not installed');
    repo.gate('uninstall', '--purge');
    expect(exists(repo, '.git/tegate')).to.equal(false);
    expect(repo.sh('find ../home -name checkout').stdout).to.equal('');
    expect(repo.gate('uninstall').stdout).to.equal('No hooks were installed in this clone.\n');
    expect(exists(repo, '.git/tegate')).to.equal(false);
  });
});

describe('doctor', () => {
  it("fires the gate's hooks in each worktree, and nobody else's", () => {
    const repo = install(
      start().write({ '.git/hooks/post-commit': RECORDER, '.git/hooks/pre-push': RECORDER }),
    );
    repo.git('worktree', 'add', '--quiet', '--detach', '../linked');
    const { code, stdout } = repo.gate('doctor');
    expect([code, count(stdout, 'all 7 fire')], stdout).to.eql([0, 2]);
    expect([exists(repo, '../home/calls'), exists(repo, '.git/tegate/queue')]).to.eql([false, false]);
  });

  it('has a variable that lets nothing through', () => {
    const repo = install(start());
    repo.git('checkout', '--quiet', '-b', 'feature');
    repo.commit({ bad: '' });
    repo.git('checkout', '--quiet', 'main');
    const env = { TEGATE_DOCTOR: join(repo.sandbox.root, 'fired') };
    for (const step of ['push origin feature', 'merge feature', 'merge --no-ff feature'])
      expect(repo.sh(`git ${step}`, { env }).code, step).not.to.equal(0);
  });

  it('names a worktree whose own config switches the hooks off', () => {
    const repo = install(start());
    const off = runsConfigHooks(repo) ? 'hook.tegate-pre-push.enabled false' : 'core.hooksPath /dev/null';
    repo.sh(`git config extensions.worktreeConfig true; git config --worktree ${off}`);
    const [failed] = repo.gateJson('doctor').json.checks.filter(({ status }) => status === 'problem');
    expect(failed.message).to.include(repo.path);
    repo.sh(failed.next);
    expect(repo.gate('doctor').code).to.equal(0);
  });

  const FAULTS = {
    'no install': ['tegate-hooks uninstall', 3, 'not installed'],
    'a lost Node': ['echo /gone/node >.git/tegate/node-path', 3, '/gone/node is gone'],
    'a damaged runtime': [': >.git/tegate/runtime/dist/lib/worker.cjs', 3, 'dist/lib/worker.cjs'],
    'a damaged installation': [': >.git/tegate/installation.json', 3, 'is damaged'],
    'a broken working policy': ['echo "protcted: [x]" >>tegate.yaml', 2, 'in the working file'],
  };
  for (const [fault, [command, exitCode, words]] of Object.entries(FAULTS)) {
    it(`reports ${fault}`, () => {
      const repo = install(start());
      repo.sh(command);
      const { code, output } = repo.gate('doctor');
      expect(output).to.include(words).and.include('Next:');
      expect(code).to.equal(exitCode);
    });
  }

  it('reports a missing runner and a missing reviewer', () => {
    const repo = install(
      project({ policy: { suites: { unit: { run: 'cd test && A=1 no-such-runner -x' } } } }),
    );
    const { code, stdout } = repo.gate('doctor');
    expect(stdout).to.include('unit needs no-such-runner').and.include('nobody can review');
    expect(code).to.equal(3);
  });

  it("tries the working file's suites, as no evidence", () => {
    const repo = install(start());
    repo.commit({ bad: '' });
    repo.gate('wait');
    const evidence = () =>
      repo.sh('find .git/tegate/records .git/tegate/logs -type f -exec cksum {} +').stdout;
    const before = evidence();
    repo.write({
      'tegate.yaml': { ...QUICK_POLICY, setup: false, suites: { unit: { run: 'node --test' } } },
    });
    const { code, stdout } = repo.gate('doctor', '--suites');
    expect(stdout)
      .to.include('unit passed 2 of 2')
      .and.include('no evidence')
      .and.include('not yet in force');
    expect([code, evidence()]).to.eql([0, before]);
  });
});
