import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { isRunning } from '../support/processes.ts';
import { onFeature } from '../support/project.ts';
import { Sandbox, until } from '../support/sandbox.ts';

/** An installed project whose suite notes its start, waits for a file called `go`, and notes its end. */
function start(policy = {}) {
  const sandbox = new Sandbox();
  const at = (name) => join(sandbox.root, name);
  const note = (name) => `echo $(git rev-parse HEAD) $$ >> ${at(name)}`;
  const run = `${note('started')}; until test -e ${at('go')}; do sleep 0.05; done; ${note('ended')}; test ! -e broken`;
  const { repo, reviewers } = onFeature({
    sandbox,
    policy: { suites: { unit: { run, runner: 'exit-code' } }, ...policy },
  });
  expect(repo.gate('install').code).to.equal(0);
  const noted = (name) =>
    (fs.existsSync(at(name)) ? repo.read(`../${name}`).trim().split('\n') : []).map((line) =>
      line.split(' '),
    );
  const isIdle = () => !fs.existsSync(join(repo.path, '.git/tegate/queue/worker.lock'));
  return { repo, reviewers, at, noted, isIdle, go: (name = 'go') => fs.writeFileSync(at(name), '') };
}

describe('the worker', () => {
  it('tests and reviews side by side, shows progress, and exits', async () => {
    const { repo, reviewers, noted, go, isIdle } = start();
    repo.commit({ a: 'a' });
    await until(() => noted('started').length === 1 && reviewers.calls().length === 1);
    const waiting = repo.gate('wait', '--timeout', '300ms');
    expect(waiting.stderr).to.include('unit: running');
    expect([waiting.code, repo.gateJson('status').json.branches[0].state]).to.eql([3, 'running']);
    go();
    expect(repo.gate('wait').code).to.equal(0);
    await until(isIdle);
  });

  it('cancels the review when a test fails', async () => {
    const { repo, reviewers, go } = start();
    reviewers.script('codex', 'hang');
    repo.commit({ broken: '' });
    await until(() => reviewers.calls().length === 1);
    go();
    expect(repo.gate('wait').code).to.equal(1);
    await until(() => !isRunning(reviewers.calls()[0].pid));
  });

  it('drops superseded tests, and lets the running review become the next base', async () => {
    const { repo, reviewers, noted, go, at } = start();
    reviewers.script('codex', { waitFor: at('answer') });
    const first = repo.commit({ a: 'a' });
    await until(() => noted('started').length === 1 && reviewers.calls().length === 1);
    const last = ['b', 'c', 'd'].map((text) => repo.commit({ a: text })).at(-1);
    await until(() => noted('started').at(-1)[0] === last);
    go();
    go('answer');
    expect(repo.gate('wait').code).to.equal(0);
    expect(noted('ended').map(([commit]) => commit)).to.eql([last]);
    expect(reviewers.calls().map(({ commit }) => commit)).to.eql([first, last]);
    expect(repo.gateJson('show').json.review.base).to.equal(first);
  });

  it('stops the review of a commit that was amended away', async () => {
    const { repo, reviewers, go } = start();
    reviewers.script('codex', 'hang', 'accept');
    repo.commit({ a: 'a' });
    await until(() => reviewers.calls().length === 1);
    repo.write({ a: 'b' }).git('commit', '--all', '--amend', '--no-edit');
    await until(() => !isRunning(reviewers.calls()[0].pid));
    go();
    expect(repo.gate('wait').code).to.equal(0);
  });

  it('spends no review on a commit when the policy says push', async () => {
    const { repo, reviewers, noted, go, isIdle } = start({ review: { when: 'push' } });
    go();
    repo.commit({ a: 'a' });
    await until(() => noted('ended').length === 1 && isIdle());
    expect(reviewers.calls()).to.eql([]);
    repo.git('push', 'origin', 'feature');
    expect(reviewers.calls()).to.have.length(1);
  });

  it("gives each job its asker's environment, and keeps none on disk", async () => {
    const { repo, reviewers, noted, go, at } = start();
    const key = `it's "$(new)"\n\u00e9\\`;
    reviewers.script('codex', { sh: `printf '[%s%s]' "$KEY" "$OLD" >> ${at('keys')}` });
    repo.commit({ a: 'a' }, { env: { KEY: 'first-key', OLD: '+' } });
    await until(() => noted('started').length === 1 && repo.gateJson('show').json.review);
    repo.git('checkout', '-b', 'other', 'main');
    repo.commit({ b: 'b' }, { env: { KEY: key } });
    await until(() => repo.gateJson('show').json.review);
    repo.git('checkout', '--detach', repo.git('commit-tree', '-p', 'main', '-m', 'Other', 'HEAD^{tree}'));
    expect(repo.run(['tegate-hooks', 'run', '--only', 'review'], { env: { KEY: key } }).code).to.equal(0);
    expect(repo.read('../keys')).to.equal(`[first-key+][${key}][${key}]`);
    expect(repo.sh('grep -rlF -e first-key -e "(new)" .git/tegate/queue "$TMPDIR"').stdout).to.equal('');
    go();
  });

  it('says what a commit is queued behind, and drops it once its branch is deleted', async () => {
    const { repo, noted, go, isIdle } = start();
    const first = repo.commit({ a: 'a' });
    await until(() => noted('started').length === 1);
    repo.git('checkout', '-b', 'spike', 'main');
    repo.commit({ b: 'b' });
    await until(() => repo.gate('status').stdout.includes('tests: queued behind feature'));
    repo.git('checkout', 'feature');
    repo.git('branch', '-D', 'spike');
    go();
    await until(isIdle);
    expect(noted('started').map(([commit]) => commit)).to.eql([first]);
  });

  it("ends a wait on a failure without sitting out another branch's run", async () => {
    const run = 'until test -e "$GO"; do sleep 0.05; done; test ! -e broken';
    const { repo, at, go } = start({ suites: { unit: { run, runner: 'exit-code' } } });
    const waitOn = (commit, name) =>
      repo.start(['tegate-hooks', 'wait', commit, '--timeout', '30s'], { env: { GO: at(name) } });
    const hasJobs = (count) => () =>
      repo.sh('ls .git/tegate/queue/jobs/*.json').stdout.split('\n')[count - 1];
    const broken = repo.commit({ broken: '' }, { env: { GO: at('first') } });
    await until(() => repo.gate('status').stdout.includes('unit: running'));
    repo.git('checkout', '-b', 'other', 'main');
    const other = waitOn(repo.commit({ b: 'b' }, { env: { GO: at('second') } }), 'second');
    await until(hasJobs(3));
    const first = waitOn(broken, 'first');
    await until(hasJobs(4));
    await sleep(500);
    go('first');
    expect((await first).code).to.equal(1);
    go('second');
    expect((await other).code).to.equal(0);
  });

  it('prunes old logs and the records of unreachable commits, and keeps the rest private', async () => {
    const { repo, go, isIdle } = start();
    go();
    const [kept, dropped] = ['a', 'b'].map((text) => {
      const commit = repo.commit({ a: text });
      repo.gate('wait');
      return commit;
    });
    await until(isIdle);
    repo.git('reset', '--hard', kept);
    repo.sh('find .git/tegate/logs .git/tegate/records .git/tegate/pruned -exec touch -t 202001010000 {} +');
    const newest = repo.commit({ a: 'c' });
    repo.gate('wait');
    await until(isIdle);
    const list = (folder) => fs.readdirSync(join(repo.path, '.git/tegate', folder));
    expect(list('records')).to.have.members([kept, newest]).and.not.include(dropped);
    expect(list('logs')).to.eql([newest]);
    expect(repo.sh('find .git/tegate/logs "$HOME"/tegate-hooks-cache/*/ -prune -perm -004').stdout).to.equal(
      '',
    );
  });
});
