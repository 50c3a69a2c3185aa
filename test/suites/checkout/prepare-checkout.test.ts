import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { changedTrackedFiles } from '../../../lib/suites/checkout/index.ts';
import { pruneCheckouts } from '../../../lib/suites/checkout/prune.ts';
import { Folder, Sandbox } from '../../support/sandbox.ts';
import { checkOut, filesIn, ready, withCacheOf } from './support.ts';

const FILES = { 'a.txt': 'one', 'src/b.txt': 'b', '.gitignore': 'out\n.env*\n' };

const project = (name = 'project', ...initArgs) => {
  const folder = new Sandbox().repository(name, ...initArgs);
  folder.commit(FILES);
  return folder;
};

describe('the kept checkout', () => {
  it('holds exactly the commit, whatever the worktree holds, and leaves the repository alone', async () => {
    const user = project(`it's a "project" $(x)`);
    const first = user.git('rev-parse', 'HEAD');
    user.commit({ 'a.txt': 'two', 'src/b.txt': null, 'deps.lock': 'v1' });
    user.write({ 'a.txt': 'uncommitted', 'untracked.txt': '' });
    const snapshot = () => user.sh('find . -type f ! -path "./.git/tegate/*" -exec cksum {} + | sort').stdout;
    const before = snapshot();

    const newest = await ready(user, { build: 'echo built > out' });
    expect(newest.folder.read('a.txt')).to.equal('two');
    expect(newest.trackedFiles).to.deep.equal(['.gitignore', 'a.txt', 'deps.lock']);
    expect(newest.lockfiles).to.have.keys('deps.lock');
    expect(fs.statSync(dirname(newest.dir)).mode & 0o777).to.equal(0o700);
    expect(newest.dir).not.to.include('/.');

    const older = await ready(user, {}, { commit: first });
    expect(filesIn(older.folder)).to.deep.equal(FILES);
    expect(older.folder.git('rev-parse', 'HEAD')).to.equal(first);
    expect(older.folder.git('status', '--porcelain')).to.equal('');
    expect(snapshot()).to.equal(before);
  });

  it('mirrors branches and tags, and cannot push', async () => {
    const user = project();
    const remote = user.sandbox.repository('remote.git', '--bare');
    user.sh('git remote add origin ../remote.git && git branch gone && git tag -a v1 -m v1');
    await ready(user);
    user.sh('git branch -D gone && git branch new');
    const { folder } = await ready(user);
    expect(folder.git('for-each-ref', '--format=%(refname:short)')).to.equal('main\nnew\nv1');
    expect(folder.git('describe')).to.equal('v1');
    for (const target of ['origin', remote.path, user.path]) {
      expect(folder.run(['git', 'push', target, 'HEAD:refs/heads/pushed']).code).not.to.equal(0);
    }
    expect(remote.git('for-each-ref') + user.git('branch', '--list', 'pushed')).to.equal('');
  });

  it("runs no hook: not the user's, a global one, or one that setup installs", async () => {
    const user = project();
    const fired = join(user.sandbox.root, 'fired');
    const hook = `#!/bin/sh\necho "$0" >> '${fired}'\n`;
    const names = ['post-checkout', 'post-index-change', 'reference-transaction'];
    const hooks = (folder) => Object.fromEntries(names.map((name) => [`${folder}/${name}`, hook]));
    user.commit(hooks('.husky'));
    user.write({ ...hooks('.git/hooks'), ...hooks('../global') });
    user.git('config', '--global', 'core.hooksPath', join(user.sandbox.root, 'global'));
    user.git('config', '--global', 'hook.mine.event', 'post-checkout');
    user.git('config', '--global', 'hook.mine.command', join(user.sandbox.root, 'global/post-checkout'));
    const setup = 'git config core.hooksPath .husky && git checkout -q -b in-setup';
    const { folder } = await ready(user, { setup, build: 'git config core.hooksPath .husky' });
    folder.git('checkout', '-q', '-b', 'in-test');
    expect(fs.existsSync(fired)).to.equal(false);
  });

  const clones = {
    shallow: '--depth 1',
    partial: '--filter=blob:none --sparse',
    sparse: '--sparse',
  };
  for (const [kind, options] of Object.entries(clones)) {
    it(`is whole for a ${kind} clone`, async () => {
      const origin = project();
      origin.commit();
      origin.git('config', 'uploadpack.allowFilter', 'true');
      expect(origin.sh(`git clone -q ${options} "file://$PWD" ../clone`).code).to.equal(0);
      const user = new Folder(origin.sandbox, join(origin.path, '../clone'));
      const objects = user.git('count-objects', '-v');
      const { folder } = await ready(user);
      expect(filesIn(folder)).to.deep.equal(FILES);
      expect(folder.git('rev-list', 'HEAD')).to.equal(user.git('rev-list', 'HEAD'));
      expect(user.git('count-objects', '-v')).to.equal(objects);
    });
  }

  it('serves SHA-256, and reftable where git has it', async () => {
    const hasReftable = new Sandbox().folder('probe').sh('git init --ref-format=reftable').code === 0;
    const user = project(
      'project',
      '--object-format=sha256',
      ...(hasReftable ? ['--ref-format=reftable'] : []),
    );
    const { folder, dir } = await ready(user);
    expect(folder.git('rev-parse', 'main')).to.equal(user.git('rev-parse', 'HEAD'));
    expect(await changedTrackedFiles(dir)).to.deep.equal([]);
  });

  it('rewrites unchanged files when their attributes change', async () => {
    const user = project();
    user.commit({ 'lines.txt': 'a\n' });
    await ready(user);
    user.commit({ '.gitattributes': 'lines.txt text eol=crlf\n' });
    expect((await ready(user)).folder.read('lines.txt')).to.equal('a\r\n');
  });

  const wrecks = {
    'edits behind the index': 'git update-index --skip-worktree a.txt && printf two > a.txt',
    'a wrecked config': 'git config core.bare true; echo "[" >> .git/config; rm a.txt',
    'no .git': 'rm -rf .git src',
    'a repository in a tracked folder': 'git init -q src && git init -q other',
    'read-only folders': 'mkdir -p out/x && touch out/x/y && chmod 500 out/x out',
    'a link in place of a folder': 'rm -r src && ln -s "$HOME" src',
    'a link in place of the checkout': 'cd .. && rm -rf checkout && ln -s "$HOME" checkout',
    'a left lock': 'for d in ../checkout-state/*/ .git/; do touch "$d/index.lock"; done',
    'cut files': 'find ../checkout-state -type f -exec sh -c \'printf "{" > "$1"\' sh {} ";"',
    'a deleted cache': 'rm -rf "$HOME/.cache" "$HOME/tegate-hooks-cache"',
  };
  it('heals after any wreck', async () => {
    const user = project();
    let { folder } = await ready(user);
    for (const [name, command] of Object.entries(wrecks)) {
      expect(folder.sh(command).code, name).to.equal(0);
      ({ folder } = await ready(user));
      expect(filesIn(folder), name).to.deep.equal(FILES);
      expect(folder.git('status', '--porcelain'), name).to.equal('');
    }
    expect(fs.readdirSync(user.sandbox.home)).to.have.members(['.gitconfig', 'tegate-hooks-cache']);
  });

  it('gives no answer, with a log, for a commit that cannot be read', async () => {
    const user = project();
    const blob = user.git('rev-parse', 'HEAD:a.txt');
    fs.rmSync(join(user.path, '.git/objects', blob.slice(0, 2), blob.slice(2)));
    const { problem } = await checkOut(user);
    expect(problem).to.include({ code: 'checkout_failed', outcome: 'no_answer' });
    expect(fs.readFileSync(problem.message.split(' ').at(-1), 'utf8')).to.include('a.txt');
  });
});

describe('changedTrackedFiles', () => {
  it('names what a run changed, and only that', async () => {
    const user = project();
    // Git itself takes this file for changed in every checkout.
    user.commit({ 'crlf.txt': 'a\r\n' });
    user
      .write({ '.gitattributes': 'crlf.txt text\n' })
      .sh('git add .gitattributes && git commit -m Attributes');
    const cases = {
      'touch a.txt crlf.txt new.txt; git config core.hooksPath x; git checkout -q -b topic': [],
      'printf owt > a.txt': ['a.txt'],
      'echo more >> crlf.txt': ['crlf.txt'],
      'rm -r src; chmod +x a.txt': ['a.txt', 'src/b.txt'],
      'git update-index --assume-unchanged a.txt; echo > a.txt': ['a.txt'],
      'git commit -q --allow-empty -m moved': ['.git/HEAD'],
      'rm -rf "$PWD"': ['.git/HEAD'],
    };
    for (const [command, changed] of Object.entries(cases)) {
      const { folder, dir } = await ready(user);
      folder.sh(command);
      expect(await changedTrackedFiles(dir), command).to.deep.equal(changed);
    }
  });
});

describe('copy', () => {
  it('takes ignored files before setup, and never replaces a committed one', async () => {
    const user = project().write({ '.env': 'secret', 'out/[a]/key': 'key', 'out/no': '', 'a.txt': 'edited' });
    const policy = { copy: ['.env*', 'out/', '!out/no', 'a.txt', 'absent'], setup: 'test -f .env' };
    expect(filesIn((await ready(user, policy)).folder)).to.deep.equal({
      ...FILES,
      '.env': 'secret',
      'out/[a]/key': 'key',
    });
    user.write({ '.env': 'newer', 'out/[a]/key': null });
    expect(filesIn((await ready(user, policy)).folder)).to.deep.equal({ ...FILES, '.env': 'newer' });
  });

  it('falls back on the main worktree', async () => {
    const user = project().write({ '.env': 'secret' });
    user.git('worktree', 'add', '-q', '../linked');
    const linked = new Folder(user.sandbox, join(user.path, '../linked'));
    expect((await ready(linked, { copy: ['.env'] })).folder.read('.env')).to.equal('secret');
  });

  it('writes nothing outside the checkout', async () => {
    const user = project().write({ '../outside.txt': '' });
    user.sh('ln -s "$HOME" link && git add link && git commit -m Link && rm link');
    user.write({ 'link/key': '' });
    for (const entry of ['../outside.txt', 'link/key']) {
      expect((await checkOut(user, { copy: [entry] })).problem.message).to.include(
        'leads out of the repository',
      );
    }
  });
});

describe('pruneCheckouts', () => {
  it('removes the folders of moved and of idle repositories', async () => {
    const sandbox = new Sandbox();
    const caches = {};
    for (const name of ['used', 'moved', 'idle', 'reviewed']) {
      const user = sandbox.repository(name);
      user.commit();
      caches[name] = dirname((await ready(user)).dir);
    }
    fs.renameSync(join(sandbox.root, 'moved'), join(sandbox.root, 'elsewhere'));
    fs.mkdirSync(join(caches.reviewed, 'review'));
    for (const name of ['idle', 'reviewed'])
      new Folder(sandbox, caches[name]).sh('touch -t 200001010000 . check* repo*');
    await withCacheOf(sandbox, pruneCheckouts);
    expect(Object.keys(caches).filter((name) => fs.existsSync(caches[name]))).to.deep.equal([
      'used',
      'reviewed',
    ]);
    expect((await checkOut(sandbox.folder('elsewhere'))).ready).to.equal(true);
  });
});
