import { expect } from 'chai';
import { followPublished } from '../../../lib/evidence/notes-remote.ts';
import { statementLine } from '../../../lib/evidence/statements.ts';
import { parsePolicy } from '../../../lib/model/parse-policy.ts';
import { codesOf, POLICY } from '../../support/project.ts';
import { Sandbox } from '../../support/sandbox.ts';
import {
  approveSkip,
  decided,
  giveEvidence,
  noteOf,
  opened,
  setNote,
  store,
  team,
  WITH_SKIP,
} from '../../support/team.ts';
import { newKey } from './keys.ts';

function signedTeam({ encode = (line) => line, policy = {} } = {}) {
  const sandbox = new Sandbox();
  const [member, outsider] = ['member', 'outsider'].map((name) => newKey(sandbox, name));
  const members = team({
    sandbox,
    policy: { signers: '.signers', ...policy },
    files: { '.signers': encode(member.line) },
  });
  member.useIn(members.repo);
  return { ...members, member, outsider };
}

describe('signed records', () => {
  it('count for nothing if unsigned, altered, replayed or from an unknown signer; nor do waivers and approvals', () => {
    const { repo, server, clone, member, outsider } = signedTeam();
    const other = repo.commit({ a: 'a' });
    repo.git('commit', '--quiet', '--amend', '-m', 'The same tree');
    const commit = giveEvidence(repo, { receipt: WITH_SKIP });
    approveSkip(repo, commit);
    repo.gate('publish');
    repo.git('push', '--quiet', 'origin', 'feature');
    const mate = clone('mate');
    followPublished(opened(mate));

    const { records } = JSON.parse(noteOf(server, commit).split('\t')[0]);
    const signed = (key, about, what) => (key.useIn(repo), statementLine(opened(repo), about, what));
    const [approvals, rest] = [true, false].map((is) =>
      records.filter(({ kind }) => (kind === 'approval') === is),
    );
    const waivers = [{ version: 1, kind: 'waiver', commit, base: null, ...decided }];
    for (const [what, beside, codes] of [
      [records, [], ['tests_missing', 'review_missing']],
      [waivers, [], ['tests_missing', 'review_missing']],
      [approvals, [signed(member, commit, rest)], ['omissions_open']],
    ]) {
      const good = signed(member, commit, what);
      const elsewhere = signed(member, other, what);
      for (const [line, label] of [
        [good.split('\t')[0], 'unsigned'],
        [good.replace('agreed', 'Agreed'), 'altered'],
        [`${good.split('\t')[0]}\tnot a signature`, 'unknown signer'],
        [elsewhere, 'made for another commit'],
        [elsewhere.replace(other, commit), 'altered'],
        [signed(outsider, commit, what), 'unknown signer'],
      ]) {
        setNote(server, commit, [...beside, line].join('\n'));
        const result = server.gateJson('verify', 'main..feature');
        expect(codesOf(result), label).to.eql(codes);
        expect(result.json.labels.join()).to.include(label);
      }
      mate.git('fetch', '--quiet');
      expect(mate.gate('check', commit).code).to.equal(3);
      setNote(server, commit, [...beside, 'junk', good].join('\n'));
      mate.git('fetch', '--quiet');
      for (const { code, stdout } of [server.gate('verify', 'main..feature'), mate.gate('check', commit)]) {
        expect(stdout).to.include('signed by member@example.invalid');
        expect(code).to.equal(0);
      }
    }
  });

  it('take their signers from the trusted side, never from the tip, an approved edit or an old branch', () => {
    const { repo, server, outsider, member } = signedTeam({ policy: { protected: ['main', 'release/*'] } });
    const digest = () => parsePolicy(Buffer.from(repo.read('tegate.yaml'))).policy.digest;
    const from = digest();
    server.gate('install', '--server');
    const commit = repo.commit({
      '.signers': outsider.line,
      'tegate.yaml': { ...POLICY, protected: ['main', 'release/*'], signers: './.signers' },
    });
    giveEvidence(repo);
    store(repo, { kind: 'approval', commit, omissions: [], policyEdit: { from, to: digest() }, ...decided });
    outsider.useIn(repo);
    const refused = repo.gate('publish');
    expect(refused.stderr)
      .to.include('unknown signer')
      .and.include('have your key listed in .signers on origin/main');
    const pushWaived = (id, to) => {
      setNote(
        server,
        id,
        statementLine(opened(repo), id, [{ version: 1, kind: 'waiver', commit: id, base: null, ...decided }]),
      );
      return repo.run(['git', 'push', '--no-verify', 'origin', `${id}:refs/heads/${to}`]).code;
    };
    expect([refused.code, pushWaived(commit, 'main')]).to.eql([2, 1]);

    member.useIn(repo);
    expect(
      repo.sh('tegate-hooks publish && git push origin feature:main main:refs/heads/release/1').code,
    ).to.equal(0);
    expect(pushWaived(repo.commit({ a: 'a' }), 'release/1')).to.equal(1);
    expect(repo.run(['git', 'push', '--force', 'origin', 'main']).output).to.include(
      'may not change its policy or signers',
    );
  });

  it('find the key as git does, and read a signers file saved as UTF-16 with CRLF', () => {
    const encode = (line) => Buffer.from(`\ufeff# The team\r\n${line.replace('\n', '\r\n')}`, 'utf16le');
    const { repo, member } = signedTeam({ encode });
    const publishWith = (settings) => {
      repo.commit({ a: settings });
      giveEvidence(repo);
      repo.sh(`git config --unset user.signingKey; ${settings}`);
      const script = `ssh-add -q "$KEY" && tegate-hooks publish && tegate-hooks verify main..HEAD`;
      return repo.run(['ssh-agent', 'sh', '-c', script], {
        env: { KEY: member.path, PUBLIC: member.publicKey },
      });
    };
    for (const settings of [
      'git config user.signingKey "$HOME/keys/member"',
      'git config user.signingKey "key::$(cat ~/keys/member.pub)"',
      'git config gpg.ssh.defaultKeyCommand "ssh-add -L"',
    ]) {
      const { code, output } = publishWith(settings);
      expect(code, output).to.equal(0);
    }
    expect(publishWith('git config --unset gpg.ssh.defaultKeyCommand').output).to.include(
      'no SSH signing key',
    );
    expect(publishWith('git config user.signingKey /nowhere').output).to.include(
      'Could not sign with /nowhere',
    );
  });

  it('are passed on to a second remote under the teammate’s own signature', () => {
    const { repo, server, clone } = signedTeam();
    const commit = repo.commit({ a: 'a' });
    giveEvidence(repo);
    repo.sh('tegate-hooks publish && git push origin feature');
    const [mate, second] = [clone('mate'), repo.sandbox.repository('second.git', '--bare')];
    followPublished(opened(mate));
    mate.git('fetch', '--quiet');
    expect(mate.gate('publish', commit, '--remote', second.path).code).to.equal(0);
    expect(noteOf(second, commit)).to.equal(noteOf(server, commit));
  });

  it('all arrive when twenty clones push at once to a server that enforces', async () => {
    const { server, clone, member } = signedTeam();
    server.gate('install', '--server');
    const clones = Array.from({ length: 20 }, (_, index) => {
      const each = clone(`clone-${index}`);
      member.useIn(each);
      each.commit({ a: String(index) });
      giveEvidence(each);
      each.gate('install');
      return each;
    });
    const pushes = clones.map((each, index) =>
      each.start(['git', 'push', 'origin', `HEAD:refs/heads/b${index}`]),
    );
    for (const [index, { code, output }] of (await Promise.all(pushes)).entries()) {
      expect(code, output).to.equal(0);
      expect(server.gate('verify', `main..b${index}`).code).to.equal(0);
    }
  }).timeout(300_000);
});
