import { expect } from 'chai';
import { codesOf, land, onFeature, POLICY } from '../support/project.ts';

const QUICK = { suites: { unit: { run: 'test ! -e broken', runner: 'exit-code' } } };
const LAX = { ...POLICY, suites: { unit: { run: 'true', runner: 'exit-code' } }, review: { mode: 'off' } };
const FAILING = { suites: { unit: { run: 'false', runner: 'exit-code' } } };
const start = (policy = {}, options = {}) => onFeature({ policy: { ...QUICK, ...policy }, ...options });
const baseOf = (repo, ...args) => repo.gateJson('show', ...args).json.expected_test_surface.base_commit;

describe('trust', () => {
  it('comes only from protected branches of the named remotes', () => {
    const { repo } = start({ protected: ['main', 'release/*'] });
    const commit = repo.commit({ a: 'a' });
    for (const [ref, code] of [
      ['refs/remotes/origin/feature', 3],
      ['refs/remotes/fork/main', 3],
      ['refs/heads/release/1', 3],
      ['refs/remotes/upstream/main', 0],
      ['refs/remotes/origin/release/1', 0],
    ]) {
      repo.git('update-ref', ref, commit);
      expect(repo.gate('check').code, ref).to.equal(code);
      repo.git('update-ref', '-d', ref);
    }
  });

  it('follows a renamed default branch, also through a reinstall', () => {
    const { repo } = start({ protected: ['main'] }, { remote: false });
    repo.gate('install');
    repo.commit({ broken: '' });
    repo.git('checkout', '--quiet', 'main');
    repo.git('branch', '--move', 'trunk');
    repo.gate('install');
    expect(repo.sh('git merge feature').stderr).to.include('refused the merge into trunk');
  });

  it('is not lent by a replace ref', () => {
    const { repo } = start();
    repo.git('replace', repo.commit({ broken: '' }), 'main');
    expect(repo.gate('run').code).to.equal(1);
  });

  it('exempts a destination, but never a protected one', () => {
    const { repo } = start({ exempt: ['**'] });
    repo.commit({ a: 'a' });
    expect([repo.gate('check', '--into', 'wip/a').code, repo.gate('check', '--into', 'main').code]).to.eql([
      0, 3,
    ]);
  });

  it('reaches an old tag once its branch has been pushed, as the refusal says', () => {
    const { repo } = start({ review: { mode: 'off' } });
    repo.git('tag', 'old', repo.commit({ broken: '' }));
    repo.commit({ broken: null });
    repo.gate('install');
    repo.gate('run');
    expect(repo.sh('git push origin HEAD:main old').output).to.include('push main by itself first');
    expect(repo.sh('git push origin HEAD:main && git push origin old').code).to.equal(0);
  });

  it('starts from the first install where there is no remote', () => {
    const { repo } = start({}, { remote: false });
    const [root, atInstall] = [repo.git('rev-parse', 'HEAD'), repo.commit({ a: 'a' })];
    repo.gate('install');
    repo.commit({ b: 'b' });
    expect([baseOf(repo), baseOf(repo, atInstall), baseOf(repo, root)]).to.eql([atInstall, root, null]);
    expect([repo.gate('wait').code, repo.gate('check', atInstall).code, repo.gate('run', root).code]).to.eql([
      0, 3, 0,
    ]);
  });
});

describe('coverage', () => {
  it('reviews only the delta, and again when the base moves into a link', () => {
    const { repo, reviewers } = start();
    const first = repo.commit({ first: 'first text' });
    repo.commit({ second: 'second text' });
    repo.gate('run');
    repo.commit({ third: 'third text' });
    repo.gate('run');
    expect(reviewers.calls()[1].brief).to.include('third text').and.not.include('second text');
    expect(repo.gateJson('show').json.review_chain).to.have.length(2);

    land(repo, first);
    expect(codesOf(repo.gateJson('check'))).to.eql(['review_missing']);
    expect(repo.gate('run').code).to.equal(0);
  });

  it('does not outlast the loss of trust in its base', () => {
    const { repo } = start();
    land(repo, repo.commit({ unreviewed: 'a' }));
    repo.commit({ b: 'b' });
    expect(repo.gate('run').code).to.equal(0);
    land(repo, 'main');
    expect(repo.gate('check').code).to.equal(3);
  });

  it('keeps a rejection through a squash, but not once part of the change has landed', () => {
    const { repo, reviewers } = start();
    reviewers.script('codex', 'accept', 'reject');
    for (const name of ['a', 'b']) {
      repo.commit({ [name]: name });
      repo.gate('run');
    }
    repo.git('reset', '--quiet', '--soft', 'main');
    repo.commit({}, { message: 'Squashed' });
    expect(codesOf(repo.gateJson('check'))).to.include('review_rejected');
    repo.git('reset', '--quiet', '--hard', 'main');
    land(repo, repo.commit({ b: 'b' }));
    repo.commit({ a: 'a' });
    expect(codesOf(repo.gateJson('check'))).to.not.include('review_rejected');
  });

  it('gives a merge with the tree of its covered parent a free review, but no free test', () => {
    const { repo, reviewers } = start();
    repo.commit({ a: 'a' });
    repo.gate('run');
    repo.git('checkout', '--quiet', 'main');
    repo.git('merge', '--quiet', '--no-ff', '--no-edit', 'feature');
    expect(codesOf(repo.gateJson('check'))).to.eql(['tests_missing']);
    expect(repo.gate('run').stdout).to.include('very tree of its covered parent');
    expect(reviewers.calls()).to.have.length(1);
  });

  it('takes the newest trusted ancestor after main is merged in', () => {
    const { repo } = start();
    repo.commit({ a: 'a' });
    repo.git('checkout', '--quiet', 'main');
    const upstream = repo.commit({ b: 'b' });
    land(repo);
    repo.git('checkout', '--quiet', 'feature');
    repo.git('merge', '--quiet', '--no-edit', 'main');
    expect(baseOf(repo)).to.equal(upstream);
  });
});

describe('the policy in force', () => {
  it('is not relaxed by the change until a person approves the edit', () => {
    const { repo } = start();
    repo.commit({ broken: '', 'tegate.yaml': LAX });
    const { code, stdout } = repo.gate('run');
    expect(code).to.equal(1);
    expect(stdout).to.include('not yet in force');
    expect(repo.gateAsPerson(['approve', '--reason', 'why']).output).to.match(/\+ +mode: off/);
    expect(repo.gate('check').stdout).to.include('stale receipt');
    expect(repo.gate('run').stdout).to.include('is ready').and.include('review: off');
  });

  it('is not relaxed on the local default branch, or on a new protected one', () => {
    const { repo } = start({ protected: ['main', 'release'] });
    repo.git('checkout', '--quiet', 'main');
    repo.commit({ broken: '', 'tegate.yaml': { ...LAX, exempt: ['**'], remotes: [] } });
    repo.git('branch', 'release');
    expect(['main', 'release', 'other'].map((into) => repo.gate('run', '--into', into).code)).to.eql([
      1, 1, 1,
    ]);
  });

  it("is a protected destination's own, and the next step says so", () => {
    const { repo } = start({ protected: ['main', 'release'] });
    const strict = { ...POLICY, suites: { ...QUICK.suites, extra: { run: 'true', runner: 'exit-code' } } };
    repo.git('update-ref', 'refs/remotes/origin/release', repo.commit({ 'tegate.yaml': strict }));
    repo.git('reset', '--quiet', '--hard', 'main');
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(0);
    const [{ next }] = repo.gateJson('check', '--into', 'release').json.reasons;
    expect(repo.sh(next).stdout).to.include('is ready').and.include('extra exited 0');
  });

  it("is a release branch's own for its tip, unless another destination is named", () => {
    const { repo } = start({ protected: ['main', 'release'] });
    land(repo, repo.commit({ 'tegate.yaml': { ...POLICY, ...FAILING, protected: ['main', 'release'] } }));
    repo.git('update-ref', 'refs/remotes/origin/release', 'main');
    repo.git('checkout', '--quiet', '-b', 'release', 'main');
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(0);
    const [{ next }] = repo.gateJson('check', '--into', 'other').json.reasons;
    expect(repo.gate(...next.split(' ').slice(-4)).code, next).to.equal(1);
  });

  it("is upstream's where a fork lags behind", () => {
    const { repo } = start();
    repo.git(
      'update-ref',
      'refs/remotes/upstream/main',
      repo.commit({ 'tegate.yaml': { ...POLICY, ...FAILING } }),
    );
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(1);
  });

  it('follows a renamed default branch, which stays protected', () => {
    const { repo } = start({ protected: ['main'] });
    repo.gate('install');
    repo.git('update-ref', 'refs/remotes/origin/trunk', 'main');
    repo.git('update-ref', '-d', 'refs/remotes/origin/main');
    repo.git('branch', '--move', 'main', 'trunk');
    repo.commit({ broken: '', 'tegate.yaml': LAX });
    expect(repo.gate('run').code).to.equal(1);
    repo.git('checkout', '--quiet', 'trunk');
    expect(repo.sh('git merge feature').output).to.include('refused the merge into trunk');
  });

  it('is mended by following the next steps from a suite that can never answer', () => {
    const { repo } = start({ suites: { unit: { run: 'true' } } });
    const nextStep = () => repo.gateJson('run').json.reasons[0].next;
    repo.commit({ a: 'a' });
    expect(nextStep()).to.include('change the suite');
    repo.write({ 'tegate.yaml': { ...POLICY, ...QUICK } });
    expect(repo.gate('check').stdout).to.include('not committed');
    expect(repo.sh(`cd test && ${nextStep()}`).code).to.equal(0);
    expect(nextStep()).to.include('approve');
    repo.gateAsPerson(['approve', '--reason', 'why']);
    expect(repo.gate('run').code).to.equal(0);
  });

  it('takes a new reviewer from the commit that a person approved, and not from later ones', () => {
    const { repo } = start();
    const script = (verdict) =>
      `echo '{"commit":"'$TEGATE_COMMIT'","verdict":"${verdict}","summary":"s","findings":[]}'`;
    const review = { engines: ['own'], commands: { own: { run: 'sh review.sh' } } };
    repo.commit({ 'tegate.yaml': { ...POLICY, ...QUICK, review }, 'review.sh': script('CHANGES_REQUIRED') });
    repo.gateAsPerson(['approve', '--reason', 'why']);
    repo.commit({ 'review.sh': script('ACCEPT') });
    expect(repo.gate('run').stdout).to.include('own requires changes');
  });

  it('is the working file on day one', () => {
    const { repo } = start({}, { files: { 'tegate.yaml': null } });
    repo.commit({ a: 'a' });
    expect(codesOf(repo.gateJson('check'))).to.eql(['policy_missing']);
    repo.write({ 'tegate.yaml': { ...POLICY, ...QUICK } });
    expect(repo.gate('run').code).to.equal(0);
  });

  it('can be mended by approval, or waived, when the trusted one is broken', () => {
    const { repo } = start({ suits: 1 });
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(2);
    expect(repo.gateAsPerson(['waive', '--reason', 'why']).code).to.equal(0);
    repo.commit({ 'tegate.yaml': { ...POLICY, ...QUICK } });
    expect(repo.gateJson('check').json.reasons[0].next).to.include('approve');
    repo.gateAsPerson(['approve', '--reason', 'why']);
    expect(repo.gate('run').code).to.equal(0);
  });
});
