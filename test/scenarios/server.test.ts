import fs from 'node:fs';
import { expect } from 'chai';
import { QUICK_POLICY } from '../support/gated.ts';
import { POLICY, testFile } from '../support/project.ts';
import { installReviewers } from '../support/reviewers.ts';
import { giveEvidence, noteOf, NOTES, setNote, team } from '../support/team.ts';

const install = (folder) => folder.gate('install', '--server');
const push = (repo, ...args) => repo.run(['git', 'push', '--no-verify', 'origin', ...args]);

function expectRefused({ code, output }, message) {
  expect(output).to.include(message).and.include('Next: ');
  expect(code).to.equal(1);
}

function enforced(options?) {
  const members = team(options);
  install(members.server);
  return members;
}

describe('install --server', () => {
  it('refuses --no-verify until the records are published, and keeps an earlier hook with its input', () => {
    const { repo, server } = team();
    const earlier = '#!/bin/sh\ntee -a seen | grep -qv refs/heads/banned\n';
    server.write({ 'hooks/pre-receive': earlier });
    expect(install(server)).to.eql(install(server));
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    expectRefused(push(repo, 'feature:main'), `publish ${commit.slice(0, 10)}`);
    expect(repo.gate('publish').code).to.equal(0);
    expect([push(repo, 'feature:banned').code, push(repo, 'feature:main').code]).to.eql([1, 0]);
    expect(server.read('seen')).to.include(`${commit} refs/heads/main\n`);

    repo.gate('install');
    repo.git('-c', 'core.hooksPath=/dev/null', 'commit', '--quiet', '--allow-empty', '-m', 'More');
    giveEvidence(repo);
    expect(repo.run(['git', 'push', 'origin', 'feature:main']).code).to.equal(0);
    server.gate('uninstall');
    expect([server.read('hooks/pre-receive'), fs.existsSync(`${server.path}/tegate`)]).to.eql([
      earlier,
      false,
    ]);
  });

  it('names a step that works in a clone that has not fetched its newer policy', () => {
    const policy = { ...QUICK_POLICY, push_wait: '60s' };
    const { repo, server, clone } = team({ policy });
    const suites = { ...policy.suites, lint: { run: 'true', runner: 'exit-code' } };
    const mate = clone('mate');
    mate.commit({ 'tegate.yaml': { ...POLICY, ...policy, publish: true, suites } });
    push(mate, 'main');
    install(server);
    repo.gate('install');
    repo.commit({ a: 'a' });
    const { stderr } = repo.run(['git', 'push', 'origin', 'feature']);
    const [, step] = /remote: Next: in a clone, (.*npx .*)/.exec(stderr);
    expect(repo.sh(step.replaceAll('npx ', '')).code).to.equal(0);
    expect(push(repo, 'feature').code).to.equal(0);
  });

  it('agrees with the clone on real runs, a saved approval and a waiver', () => {
    const { repo } = enforced({ policy: { push_wait: '60s' } });
    installReviewers(repo.sandbox);
    repo.gate('install');
    const land = () => repo.run(['git', 'push', 'origin', 'feature:main']);
    repo.commit({ 'test/b.test.js': testFile(['ldap', 't.skip("no server")']) });
    expectRefused(land(), 'not approved');
    expect(repo.gateAsPerson(['approve', '--reason', 'no server', '--save']).code).to.equal(0);
    repo.commit();
    expect(land().stderr).to.match(/remote: .*is ready[^]*remote: .*edit of tegate.yaml, approved by Test/);
    repo.commit({ 'test/c.test.js': testFile(['fails', 'throw new Error()']) });
    expectRefused(land(), 'failed');
    repo.gateAsPerson(['waive', '--reason', 'hot fix']);
    const { code, stderr } = land();
    expect(stderr).to.match(/remote: .*waived by Test: hot fix/);
    expect([code, repo.gate('uninstall').code]).to.eql([0, 0]);
  });

  it('judges every branch and tag of a push by the refs before it', () => {
    const { repo, server } = enforced({ policy: { exempt: ['wip/**'] } });
    const good = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.gate('publish');
    repo.commit({ 'tegate.yaml': { ...POLICY, exempt: ['**'], protected: ['wip/**'] } });
    repo.sh(`git tag -am v bad && git tag -am v good ${good} && git tag blob HEAD:a`);
    expect(
      push(repo, 'HEAD:refs/heads/wip/x', 'good', 'blob', 'main:refs/heads/copy', 'HEAD:refs/other/x').code,
    ).to.equal(0);
    expectRefused(push(repo, 'bad'), 'refused the push to bad');
    expectRefused(push(repo, 'HEAD:main'), 'refused the push to main');
    expectRefused(push(repo, `${good}:main`, 'feature'), 'refused the push to feature');
    expectRefused(push(repo, '--force', 'HEAD:copy'), 'refused the push to copy');
    expect(server.git('rev-parse', 'main')).to.equal(repo.git('rev-parse', 'main'));
    expect(push(repo, ':wip/x', ':copy').code).to.equal(0);
  });

  it('lets the records only grow', () => {
    const { repo, server } = enforced();
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.gate('publish');
    const before = server.git('rev-parse', NOTES);
    const pushNote = (content) => {
      repo.git('update-ref', NOTES, before);
      setNote(repo, commit, content);
      return push(repo, NOTES, 'feature');
    };
    const note = noteOf(server, commit);
    expectRefused(push(repo, `:${NOTES}`), 'deletes');
    expectRefused(push(repo, '--force', `main:${NOTES}`), 'rewrites its history');
    expectRefused(pushNote('other'), 'drops records');
    expectRefused(pushNote(`${note}\n`.padEnd(2 ** 24 + 1)), 'larger than 16 MiB');
    expect(server.git('rev-parse', NOTES)).to.equal(before);
    expect(pushNote(`${note}\nother`).code).to.equal(0);
  });

  it('judges the push that brings a policy to a branch that it already has', () => {
    const { repo, server } = team();
    repo.commit({ 'tegate.yaml': null });
    const bare = repo.git('commit-tree', '-m', 'No policy ever', 'HEAD^{tree}');
    repo.git('push', '--no-verify', '--force', 'origin', `${bare}:main`);
    install(server);
    repo.git('reset', '--hard', bare);
    repo.commit({ 'tegate.yaml': POLICY });
    expectRefused(push(repo, 'feature:main'), 'refused the push to main');
  });

  it('takes one first policy on trust, whatever HEAD names, and cannot be led back to having none', () => {
    const { repo, server } = team({ remote: false });
    repo.sandbox.repository('project.git', '--bare', '--initial-branch=master');
    repo.git('remote', 'add', 'origin', server.path);
    expect(install(server).stdout).to.include('no policy here yet');
    const without = repo.commit({ 'tegate.yaml': null });
    expectRefused(push(repo, 'feature'), 'has no tegate.yaml');
    repo.commit({ 'tegate.yaml': { ...POLICY, exempt: ['master'] } });
    expect(push(repo, 'feature:main').output).to.include('taken unchecked');

    expectRefused(push(repo, ':main'), 'cannot be deleted');
    expectRefused(push(repo, '--force', `${without}:main`), 'may not change its policy');
    repo.commit({ 'tegate.yaml': { ...POLICY, exempt: ['**'] } });
    expect(push(repo, 'feature:master').code).to.equal(0);
    expectRefused(push(repo, 'feature:main'), 'refused the push to main');
  });

  it('refuses when its runtime is damaged, and says where it would not run', () => {
    const { repo, server } = enforced();
    repo.commit({ a: 'a' });
    server.write({ 'tegate/runtime/dist/lib/pre-receive.cjs': '' });
    expectRefused(push(repo, 'feature'), 'damaged');
    server.write({ 'tegate/runtime/hooks/gate.sh': '' });
    expectRefused(push(repo, 'feature'), 'runtime is missing');
    server.git('config', 'core.hooksPath', '../common-hooks');
    expect(install(server).stderr).to.include('Nothing is enforced yet');
    expect(install(repo).stderr).to.include('bare repository');
  });
});
