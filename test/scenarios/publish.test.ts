import fs from 'node:fs';
import { expect } from 'chai';
import { followPublished, subscribeToPublished, unfollowPublished } from '../../lib/evidence/notes-remote.ts';
import { policyOf } from '../support/evidence.ts';
import { codesOf, testFile } from '../support/project.ts';
import { installReviewers } from '../support/reviewers.ts';
import { Sandbox } from '../support/sandbox.ts';
import {
  approveSkip,
  decided,
  giveEvidence,
  noteOf,
  NOTES,
  opened,
  setNote,
  store,
  team,
  WITH_SKIP,
} from '../support/team.ts';

const verified = (folder, commit, base = 'main') => folder.gateJson('verify', `${base}..${commit}`);

describe('publish', () => {
  it('goes ahead of a push, and leaves the user’s hooks, notes, tags and FETCH_HEAD alone', () => {
    const { repo, server } = team();
    installReviewers(repo.sandbox);
    repo.write({
      '.git/hooks/pre-push': '#!/bin/sh\ncut -d" " -f3 >>.git/pushed\n',
      '.git/FETCH_HEAD': 'mine',
    });
    repo.sh(
      'git notes add -m mine && git tag local && git config fetch.pruneTags true && git config fetch.prune true',
    );
    const commit = repo.commit({ 'test/b.test.js': testFile('three') });
    repo.gate('install');
    expect(repo.gate('run').code).to.equal(0);
    const before = repo.git('for-each-ref', 'refs/notes', 'refs/tags');

    expect(repo.run(['git', 'push', 'origin', 'feature']).output).to.include('Published the records of');
    expect(verified(server, commit).json).to.include({ commit, decision: 'allow' });
    expect([repo.read('.git/pushed'), repo.read('.git/FETCH_HEAD')]).to.eql(['refs/heads/feature\n', 'mine']);
    expect(repo.git('for-each-ref', 'refs/notes', 'refs/tags')).to.equal(before);
    expect(noteOf(server, commit)).not.to.include(repo.sandbox.root).and.not.include('node --test');
    expect(repo.gate('publish').stdout).to.include('already has');
  });

  it('says when it fails, lets the push go on, and can be retried once the commit has landed', () => {
    const { repo, server } = team();
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.gate('install');
    server.write({ 'hooks/update': `#!/bin/sh\n[ "$1" != ${NOTES} ] || { echo no notes here; exit 1; }\n` });
    const push = repo.run(['git', 'push', 'origin', 'feature:main']);
    expect(push.output).to.include('Could not publish').and.include('no notes here');
    expect(push.output).to.include(`publish ${commit.slice(0, 10)} --remote origin`);
    expect([push.code, repo.gate('publish').code]).to.eql([0, 3]);
    server.write({ 'hooks/update': null });
    expect(repo.gate('publish').code).to.equal(0);
    expect(verified(server, commit, 'main~').code).to.equal(0);
  });

  it('loses no record when twenty clones publish at once', async () => {
    const { server, clone } = team();
    const clones = Array.from({ length: 20 }, (_, index) => clone(`clone-${index}`));
    // Half of them share a commit, and so a note; the others have one each.
    const dates = { GIT_AUTHOR_DATE: '@1 +0000', GIT_COMMITTER_DATE: '@1 +0000' };
    const commits = clones.map((each, index) => {
      each.commit({ a: index % 2 ? 'shared' : String(index) }, { env: dates });
      return giveEvidence(each, { review: { summary: `from clone ${index}.` } });
    });
    const results = await Promise.all(clones.map((each) => each.start(['tegate-hooks', 'publish'])));
    results.forEach(({ code, output }, index) => {
      expect(code, output).to.equal(0);
      const note = server.git('show', `${NOTES}:${commits[index].replace(/../, '$&/')}`);
      if (index % 2 === 0 || output.includes('Published')) expect(note).to.include(`from clone ${index}.`);
    });
  });

  it('sends each link once, with the builders, the approvals and the base’s run that the answer needs', () => {
    const { repo, server } = team();
    const skipped = { ...WITH_SKIP.omissions[0], kind: 'skipped', tests: ['old'] };
    giveEvidence(repo, { receipt: { omissions: [skipped] }, review: false });
    const first = repo.commit({ a: 'a' });
    store(repo, { kind: 'origin', commit: first, builders: ['codex'], assumed: [], runnable: true });
    giveEvidence(repo, { receipt: WITH_SKIP, review: { reviewer: 'claude', summary: 'first link' } });
    expect(repo.gate('publish').code).to.equal(1);
    approveSkip(repo, first);
    expect(repo.gate('publish').code).to.equal(0);

    const second = repo.commit({ a: 'b' });
    giveEvidence(repo, {
      since: first,
      receipt: { ...WITH_SKIP, omissions: [...WITH_SKIP.omissions, skipped] },
    });
    repo.git('push', '--quiet', 'origin', 'feature');
    expect(codesOf(verified(server, second))).to.eql(['tests_missing', 'review_missing']);
    expect(repo.gate('publish').code).to.equal(0);
    expect(verified(server, second).code).to.equal(0);
    expect(noteOf(server, second)).to.include('"approval"').and.not.include('first link');
  });

  it('says so when a teammate’s word on the builder voids the review, and names a step that works', () => {
    const { repo, server } = team();
    installReviewers(repo.sandbox);
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.git('push', '--quiet', 'origin', 'feature');
    const origin = { version: 1, kind: 'origin', commit, builders: ['codex'], assumed: [], runnable: false };
    setNote(server, commit, JSON.stringify({ version: 1, commit, records: [origin] }));
    const { code, json } = repo.gateJson('publish');
    expect([code, json.reasons[0].message.includes('also built part')]).to.eql([3, true]);
    expect(repo.sh(json.reasons[0].next.replace('; then', ' &&').replaceAll('npx ', '')).code).to.equal(0);
    expect(verified(server, commit).code).to.equal(0);
  });

  it('hides a value that the tests had, from a shell that lacks it', () => {
    const { repo, server } = team({
      policy: { review: { mode: 'off' }, allowed_omissions: [{ kind: 'skipped_at_runtime', reason: 'r' }] },
    });
    const commit = repo.commit({
      'test/b.test.js': testFile(['ldap', 't.skip(`bad ${process.env.API_TOKEN}`)']),
    });
    repo.run(['tegate-hooks', 'run'], { env: { API_TOKEN: 'to"k=123' } });
    expect(repo.gate('publish').code).to.equal(0);
    expect(noteOf(server, commit)).to.include('"bad $API_TOKEN"');
  });

  it('reaches every push URL, in a SHA-256 repository too', () => {
    const { repo } = team({ remote: false, sandbox: sha256Sandbox() });
    const servers = ['a.git', 'b.git'].map((name) => repo.sandbox.repository(name, '--bare'));
    repo.git('remote', 'add', 'origin', servers[0].path);
    servers.forEach(({ path }) => repo.git('config', '--add', 'remote.origin.pushurl', path));
    repo.git('push', '--quiet', 'origin', 'main');
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.git('push', '--quiet', 'origin', 'feature');
    expect([commit.length, repo.gate('publish').code]).to.eql([64, 0]);
    expect(servers.map((server) => verified(server, commit).code)).to.eql([0, 0]);
  });
});

function sha256Sandbox() {
  const sandbox = new Sandbox();
  sandbox.env.GIT_DEFAULT_HASH = 'sha256';
  return sandbox;
}

describe('a teammate’s published evidence', () => {
  function shared() {
    const { repo, server, clone } = team();
    const mate = clone('mate');
    const config = mate.read('.git/config');
    followPublished(opened(mate));
    mate.git('pull', '--quiet');
    const commit = repo.commit({ a: 'a' });
    store(repo, { kind: 'origin', commit, builders: ['claude'], assumed: [], runnable: true });
    giveEvidence(repo);
    repo.git('push', '--quiet', 'origin', 'feature');
    repo.gate('publish');
    mate.git('fetch', '--quiet');
    return { repo, server, mate, commit, config };
  }

  it('does not stand in for the result that run --again asks for', () => {
    const { mate, commit } = shared();
    const runId = () => mate.gateJson('show', commit).json.expected_test_surface.run_id;
    const published = runId();
    expect(mate.gate('run', commit, '--again', '--only', 'tests').code).to.equal(0);
    expect(runId()).to.be.a('string').and.not.equal(published);
  });

  it('comes with a plain fetch, lets a merge through, and is not published again', () => {
    const { server, mate, commit, config } = shared();
    expect(mate.gateJson('check', commit).json.labels.join()).to.include('uses published records');
    unfollowPublished(opened(mate));
    expect([mate.read('.git/config'), mate.gate('check', commit).code]).to.eql([config, 3]);
    followPublished(opened(mate));
    mate.gate('install');
    const notes = server.git('rev-parse', NOTES);
    expect(mate.sh('git fetch && git merge origin/feature && git push').code).to.equal(0);
    expect(server.git('rev-parse', 'main', NOTES)).to.equal(`${commit}\n${notes}`);
  });

  it('leaves a follow-up only its delta to review, and never lets the teammate’s code run unasked', () => {
    const { server, mate, commit } = shared();
    setNote(server, commit, noteOf(server, commit).replace('"runnable":false', '"runnable":true'));
    mate.sh('git fetch && git checkout feature');
    mate.commit({ b: 'b' });
    const [, review] = mate.gateJson('check').json.reasons;
    expect(review.message)
      .to.include(`1 commit since ${commit.slice(0, 10)}`)
      .and.include('came from elsewhere');
  });

  it('still names the builders and covers its commits while a follow-up is blocked', () => {
    const { mate, commit } = shared();
    mate.git('checkout', '--quiet', 'feature');
    mate.commit({ b: 'b' });
    giveEvidence(mate, { receipt: WITH_SKIP, review: false });
    const { reasons, labels } = mate.gateJson('check').json;
    expect(reasons.map(({ code }) => code)).to.eql(['omissions_open', 'review_missing']);
    expect(reasons[1].message).to.include(`1 commit since ${commit.slice(0, 10)}`);
    expect(labels.join()).not.to.include('ignored');
  });

  it('names the builders of what is picked or squashed from it', () => {
    const { repo, mate } = shared();
    const inner = repo.commit({ b: 'b' }, { message: 'Inner' });
    store(repo, { kind: 'origin', commit: inner, builders: ['codex'], assumed: [], runnable: true });
    repo.commit({ c: 'c' });
    giveEvidence(repo, { review: { reviewer: 'gemini' } });
    repo.sh('git push origin feature && tegate-hooks publish');
    installReviewers(mate.sandbox, ['claude', 'codex', 'gemini']);
    mate.gate('install');
    mate.git('fetch', '--quiet');
    for (const [rewrite, builders] of [
      [`git checkout -b pick && git cherry-pick ${inner}`, ['codex']],
      [
        'git checkout -b squash main && git merge --squash origin/feature && git commit -m All',
        ['claude', 'codex'],
      ],
    ]) {
      mate.sh(`${rewrite} && tegate-hooks run --only review`);
      expect(mate.gateJson('show').json.review.builders).to.have.members(builders);
    }
  });

  it('yields to a local failure, rejection, damaged record or withdrawal, even with a waiver', () => {
    const { server, mate, commit } = shared();
    mate.git('checkout', '--quiet', 'feature');
    const records = `.git/tegate/records/${commit}`;
    const codesWith = (change) => {
      fs.rmSync(`${mate.path}/.git/tegate`, { recursive: true, force: true });
      change();
      return codesOf(mate.gateJson('check'));
    };
    expect(codesWith(() => mate.write({ [`${records}/history/1.tests.json`]: '' }))).to.eql([
      'tests_missing',
    ]);
    const waiver = { version: 1, kind: 'waiver', commit, base: null, ...decided };
    setNote(
      server,
      commit,
      `${noteOf(server, commit)}\n${JSON.stringify({ version: 1, commit, records: [waiver] })}`,
    );
    mate.git('fetch', '--quiet');
    expect(codesWith(() => giveEvidence(mate, { receipt: { exitCode: 1 } }))).to.eql(['tests_failed']);
    expect(codesWith(() => giveEvidence(mate, { review: { verdict: 'CHANGES_REQUIRED' } }))).to.eql([
      'review_rejected',
    ]);
    expect(codesWith(() => mate.write({ [`${records}/review.x.json`]: '{' }))).to.include(
      'record_unreadable',
    );
  });

  it('is fetched by install, and followed through a renamed remote', () => {
    const { mate, commit } = shared();
    unfollowPublished(opened(mate));
    expect(mate.gate('check', commit).stdout).to.include('git fetch');
    subscribeToPublished(opened(mate), policyOf({ publish: true }));
    expect(mate.gate('check', commit).code).to.equal(0);
    mate.git('remote', 'rename', 'origin', 'upstream');
    followPublished(opened(mate));
    expect(mate.read('.git/config')).to.include('tegate/remotes/upstream').and.not.include('origin');
  });

  it('counts for nothing from a remote that confers no trust', () => {
    const { server, mate, commit } = shared();
    unfollowPublished(opened(mate));
    mate.git('remote', 'add', 'stranger', server.path);
    followPublished(opened(mate));
    mate.git('fetch', '--quiet', 'stranger');
    const { code, stdout } = mate.gate('check', commit);
    expect([code, stdout.includes('confers no trust')]).to.eql([3, true]);
  });
});
