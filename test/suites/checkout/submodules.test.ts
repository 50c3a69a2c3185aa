import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { changedTrackedFiles } from '../../../lib/suites/checkout/index.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { checkOut, ready } from './support.ts';

/** A project with the submodule `my lib`, which has the submodule `inner`. */
function nested() {
  const sandbox = new Sandbox();
  const [inner, library, user] = ['inner', 'library', 'project'].map((name) => sandbox.repository(name));
  user.git('config', '--global', 'protocol.file.allow', 'always');
  inner.commit({ 'inner.txt': 'one' });
  library.git('submodule', 'add', '../inner', 'inner');
  library.commit({ 'lib.txt': 'one' });
  user.git('submodule', 'add', '--name', 'lib.v1', '../library', 'my lib');
  user.git('submodule', 'update', '--init', '--recursive');
  user.commit();
  return { sandbox, user, library };
}

describe('submodules in the kept checkout', () => {
  it('hold unpushed commits, nested and made in a linked worktree', async () => {
    const { sandbox, user } = nested();
    await ready(user, { build: 'touch "my lib/inner/out"' });
    user.git('worktree', 'add', '-q', '../linked');
    const linked = sandbox.folder('linked');
    linked.git('submodule', 'update', '--init', '--recursive');
    sandbox.folder('linked/my lib/inner').commit({ 'inner.txt': 'two' });
    sandbox.folder('linked/my lib').commit({ 'lib.txt': 'two' });
    const commit = linked.commit();
    linked.write({ 'my lib/lib.txt': 'uncommitted' });

    const { folder, dir } = await ready(user, {}, { commit });
    expect(folder.sh('cat "my lib/lib.txt" "my lib/inner/inner.txt"; ls "my lib/inner"').stdout).to.equal(
      'twotwoinner.txt\n',
    );
    expect(folder.git('status', '--porcelain')).to.equal('');
    expect(folder.sh('git submodule update --init --recursive').code).to.equal(0);
    expect(await changedTrackedFiles(dir)).to.deep.equal([]);
    folder.write({ 'my lib/inner/inner.txt': 'changed' });
    expect(await changedTrackedFiles(dir)).to.deep.equal(['my lib/inner/inner.txt']);
  });

  it('go when a commit removes them, and come back with an older one', async () => {
    const { user } = nested();
    await ready(user);
    user.git('rm', '-q', 'my lib');
    user.commit({ 'my lib/plain.txt': '' });
    expect(fs.readdirSync(join((await ready(user)).dir, 'my lib'))).to.deep.equal(['plain.txt']);
    expect((await ready(user, {}, { commit: 'HEAD~' })).folder.read('my lib/inner/inner.txt')).to.equal(
      'one',
    );
  });

  it('are fetched where the user has none, and left empty if that fails', async () => {
    const { sandbox, user, library } = nested();
    user.sh('git clone -q . ../clone && git clone -q . ../other');
    const clone = sandbox.folder('clone');
    expect((await ready(clone)).folder.read('my lib/inner/inner.txt')).to.equal('one');
    fs.rmSync(library.path, { recursive: true });
    expect((await ready(clone)).folder.read('my lib/lib.txt')).to.equal('one');
    expect(fs.readdirSync(join((await ready(sandbox.folder('other'))).dir, 'my lib'))).to.deep.equal([]);
  });

  it('give no answer for a commit that exists nowhere', async () => {
    const { user } = nested();
    user.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},my lib`);
    user.git('commit', '-m', 'Bump');
    const { problem } = await checkOut(user);
    expect(problem).to.include({ code: 'checkout_failed', outcome: 'no_answer' });
    expect(problem.message).to.include('submodule my lib has no commit 1111');
  });
});
