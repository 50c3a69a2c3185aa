import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { expectGated, install, QUICK_POLICY } from '../support/gated.ts';
import { project } from '../support/project.ts';
import { Folder } from '../support/sandbox.ts';

const start = (options = {}) => project({ policy: QUICK_POLICY, ...options });
const at = (repo, name) => new Folder(repo.sandbox, join(repo.sandbox.root, name));

/** On an older git, a `core.hooksPath` calls for the other carrier. */
function withHooksPath(repo) {
  repo.git('config', 'core.hooksPath', '.githooks');
  return repo;
}

function clone(...options) {
  const repo = start();
  repo.commit({ 'second.txt': '2' });
  repo.git('push', '--quiet');
  repo.git('-C', '../project.git', 'config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--quiet', ...options, `file://${repo.path}.git`, '../clone');
  return install(at(repo, 'clone'));
}

function created(env) {
  const { sandbox } = start();
  Object.assign(sandbox.env, env);
  return start({ sandbox, name: 'other' });
}

function worktreeOf(repo) {
  repo.git('worktree', 'add', '--quiet', '--detach', '../linked');
  return at(repo, 'linked');
}

function moved(repo) {
  fs.renameSync(repo.path, `${repo.path}-moved`);
  return new Folder(repo.sandbox, `${repo.path}-moved`);
}

const AWKWARD = `it's a "path" $(x) [y] é`;

const SITUATIONS = {
  'in a linked worktree': () => worktreeOf(install(start())),
  'in a linked worktree, under core.hooksPath': () => worktreeOf(install(withHooksPath(start()))),
  'in the main worktree, after an install from a linked one': () => {
    const repo = start();
    install(worktreeOf(repo));
    return repo;
  },
  'after git clean -fdx': () => {
    const repo = install(withHooksPath(start()));
    repo.git('clean', '-ffdx');
    return repo;
  },
  'on a branch without the policy': () => {
    const repo = install(start());
    repo.git('checkout', '--quiet', '-b', 'bare');
    repo.commit({ 'tegate.yaml': null });
    return repo;
  },
  'in a moved repository': () => moved(install(start())),
  'in a moved repository, under core.hooksPath': () => moved(install(withHooksPath(start()))),
  'in a new worktree of a moved repository': () => worktreeOf(moved(install(withHooksPath(start())))),
  'after an install from a package in a subfolder': () => {
    const repo = start({ files: { 'web/package.json': { scripts: { test: 'node --test' } } } });
    install(at(repo, 'project/web'));
    return repo;
  },
  'in a submodule': () => {
    const repo = start();
    const parent = repo.sandbox.repository('parent');
    parent.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', `${repo.path}.git`, 'sub');
    return install(at(repo, 'parent/sub'));
  },
  'with SHA-256': () => install(created({ GIT_DEFAULT_HASH: 'sha256' })),
  'with reftable, where git has it': () => install(created({ GIT_DEFAULT_REF_FORMAT: 'reftable' })),
  'in a shallow clone': () => clone('--depth=1'),
  'in a partial, sparse clone': () => clone('--filter=blob:none', '--sparse'),
  'under a path with spaces and quotes': () => install(start({ name: AWKWARD })),
  'in a worktree of such a path, under core.hooksPath': () =>
    worktreeOf(install(withHooksPath(start({ name: AWKWARD })))),
};

describe('hooks fire', () => {
  for (const [situation, arrange] of Object.entries(SITUATIONS))
    it(situation, () => void expectGated(arrange()));

  it('from a GUI whose PATH has no Node', () => {
    const repo = install(start());
    const bin = repo.sandbox.folder('gui').path;
    const programs = repo.sh('for p in git sh env cat grep mkdir rm setsid; do command -v $p; done').stdout;
    for (const path of programs.split('\n').filter(Boolean))
      fs.symlinkSync(path, join(bin, path.slice(dirname(path).length)));
    expectGated(repo, { env: { PATH: bin } });
  });

  it('for a copy of a repository, and not for its original', () => {
    const repo = install(withHooksPath(start()));
    repo.run(['cp', '-a', repo.path, '../copy']);
    expectGated(at(repo, 'copy'));
    expect(fs.existsSync(join(repo.path, '.git/tegate/queue'))).to.equal(false);
  });
});
