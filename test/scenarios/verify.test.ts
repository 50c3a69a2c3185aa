import { expect } from 'chai';
import { codesOf, POLICY } from '../support/project.ts';
import { parsePolicy } from '../../lib/model/parse-policy.ts';
import {
  approveSkip,
  decided,
  giveEvidence,
  noteOf,
  setNote,
  store,
  team,
  WITH_SKIP,
} from '../support/team.ts';

function published(options?) {
  const { repo, server, clone } = team(options);
  repo.commit({ a: 'a' });
  const commit = repo.commit({ a: 'b' });
  giveEvidence(repo);
  repo.git('push', '--quiet', 'origin', 'feature');
  expect(repo.gate('publish').code).to.equal(0);
  return { repo, server, clone, commit };
}

describe('verify', () => {
  it('reads published records only, with the policy of a base that has moved on', () => {
    const { repo } = published();
    const range = 'origin/main..feature';
    repo.git('checkout', '--quiet', 'main');
    repo.commit({ b: 'b' });
    repo.git('push', '--quiet');
    expect(repo.gate('verify', range).code).to.equal(0);
    repo.commit({ 'tegate.yaml': { ...POLICY, suites: { ...POLICY.suites, lint: { run: 'touch ran' } } } });
    repo.git('push', '--quiet');
    const { code, json } = repo.gateJson('verify', range);
    expect([code, json.reasons[0].message]).to.eql([3, 'lint has no published result.']);
    expect(json.reasons[0].next).to.include('publish');

    repo.commit({ c: 'c' });
    store(repo, { kind: 'waiver', commit: repo.git('rev-parse', 'HEAD'), base: null, ...decided });
    expect([repo.gate('check').code, repo.gate('verify', 'origin/main..').code]).to.eql([0, 3]);
  });

  it('trusts another protected branch only when asked, and never by a glob', () => {
    const { repo } = team({ policy: { protected: ['main', 'develop', 'release/*'] } });
    const verify = (...flags) => repo.gate('verify', 'origin/main..HEAD', ...flags).code;
    repo.commit({ a: 'a' });
    repo.git('push', '--quiet', 'origin', 'HEAD:release/1');
    expect(verify('--trust-protected')).to.equal(3);
    repo.git('push', '--quiet', 'origin', 'HEAD:develop');
    expect([verify(), verify('--trust-protected')]).to.eql([3, 0]);
  });

  it('takes the tip’s policy only once an approval of it is published', () => {
    const { repo, server } = team();
    const digest = () => parsePolicy(Buffer.from(repo.read('tegate.yaml'))).policy.digest;
    const from = digest();
    const commit = repo.commit({ 'tegate.yaml': { ...POLICY, review: { mode: 'off' } } });
    giveEvidence(repo, { review: false });
    expect(codesOf(repo.gateJson('verify', 'main..HEAD'))).to.eql(['tests_missing', 'review_missing']);
    store(repo, { kind: 'approval', commit, omissions: [], policyEdit: { from, to: digest() }, ...decided });
    expect([repo.gate('publish').code, repo.gate('verify', 'main..HEAD').code]).to.eql([0, 0]);
    const body = JSON.parse(noteOf(server, commit));
    setNote(
      server,
      commit,
      JSON.stringify({ ...body, records: body.records.filter(({ kind }) => kind !== 'approval') }),
    );
    expect(codesOf(repo.gateJson('verify', 'main..HEAD'))).to.eql(['review_missing']);
  });

  it('does not carry an approval over to another commit', () => {
    const { repo, server } = team();
    const commits = ['a', 'b'].map((a) => {
      const commit = repo.commit({ a });
      approveSkip(repo, giveEvidence(repo, { receipt: WITH_SKIP }));
      repo.gate('publish');
      return commit;
    });
    repo.git('push', '--quiet', 'origin', 'feature');
    const body = JSON.parse(noteOf(server, commits[1]));
    setNote(
      server,
      commits[1],
      JSON.stringify({ ...body, records: body.records.filter(({ kind }) => kind !== 'approval') }),
    );
    expect(codesOf(server.gateJson('verify', 'main..feature'))).to.eql(['omissions_open']);
  });

  it('neither crashes nor passes on a bad note, and publish mends it', () => {
    const { repo, server, commit } = published();
    const good = noteOf(server, commit);
    for (const [content, why] of [
      [good.slice(0, -9), 'damaged'],
      [Buffer.from([0, 255, 27, 9, 10, 13]), 'damaged'],
      ['null\n[]\n{"version":1}', 'damaged'],
      ['['.repeat(1e6), 'damaged'],
      [good.replace('"version":1', '"version":2'), 'unknown format'],
      [good.replace('"passed":2', '"passed":"2"'), 'damaged'],
      [good.replace(commit, 'f'.repeat(40)), 'made for another commit'],
      [`${good}\n`.repeat(101), 'longer than 100 lines'],
      [good.padEnd(16 * 2 ** 20 + 1), 'larger than 16 MiB'],
    ]) {
      setNote(server, commit, content);
      const { code, json } = server.gateJson('verify', 'main..feature');
      expect(json.labels.join()).to.include(why);
      expect(code).to.equal(3);
    }
    expect([repo.gate('publish').code, server.gate('verify', 'main..feature').code]).to.eql([0, 0]);
  });

  it('works in a shallow checkout, or names a fetch that makes it work', () => {
    const { clone } = published();
    const range = 'origin/main..HEAD';
    const follow = (folder, expected) => {
      const { code, json } = folder.gateJson('verify', range);
      expect([code, json.reasons[0].message.includes(expected)]).to.eql([3, true]);
      expect(folder.sh(json.reasons[0].next.replace(/ \(.*/, '')).code).to.equal(0);
      expect(folder.gate('verify', range).code).to.equal(0);
    };
    follow(clone('no-base', '--depth=1', '--branch=feature'), 'not in this shallow clone');
    follow(clone('cut', '--depth=1', '--branch=feature', '--no-single-branch'), 'The history is shallow');
    expect(
      clone('enough', '--depth=3', '--branch=feature', '--no-single-branch').gate('verify', range).code,
    ).to.equal(0);
  });

  it('says that nothing is published, in a shallow checkout of a remote without notes', () => {
    const { repo, clone } = team();
    ['a', 'b'].forEach((a) => repo.commit({ a }));
    repo.git('push', '--quiet', 'origin', 'feature');
    const checkout = clone('checkout', '--depth=2', '--branch=feature');
    expect(codesOf(checkout.gateJson('verify', 'HEAD~..HEAD'))).to.eql(['tests_missing', 'review_missing']);
  });

  it('lets a waiver through while the trusted policy is invalid, unless signers were in force', () => {
    for (const [policy, code] of [
      [{}, 0],
      [{ signers: 'signers' }, 2],
    ]) {
      const { repo, server } = team({ policy, files: { signers: '' } });
      const base = repo.commit({ 'tegate.yaml': 'suits: {}\n' });
      const commit = repo.commit({ a: 'a' });
      repo.git('push', '--quiet', 'origin', 'feature');
      const records = [{ version: 1, kind: 'waiver', commit, base, ...decided }];
      setNote(server, commit, JSON.stringify({ version: 1, commit, records }));
      expect(server.gate('verify', `${base}..${commit}`).code).to.equal(code);
    }
  });

  it('answers bad input with a message and a next step', () => {
    const { repo } = team();
    const bare = repo.commit({ 'tegate.yaml': null });
    for (const [args, message, exit] of [
      [['HEAD'], 'is not a range', 2],
      [['main..nowhere'], '"nowhere" is not a commit', 2],
      [[`${bare}..HEAD`], 'There is no tegate.yaml', 2],
      [['main..HEAD', '--remote=--upload-pack=x'], 'Could not fetch', 3],
    ]) {
      const { code, output } = repo.gate('verify', ...args);
      expect(output).to.include(message).and.include('Next: ');
      expect(code).to.equal(exit);
    }
  });
});
