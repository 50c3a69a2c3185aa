import { expect } from 'chai';
import { redactRecords } from '../../lib/evidence/redact.ts';
import { decided, giveEvidence, noteOf, store, team } from '../support/team.ts';

describe('what leaves the machine', () => {
  it('holds no log, environment value or local path, even for a waived failure', () => {
    const suites = { unit: { run: 'npm test', env: { API_TOKEN: 'from-the-suite' } } };
    const { repo, server } = team({ policy: { suites, copy: ['.env'] }, files: { '.gitignore': '.env\n' } });
    const commit = repo.commit({ a: 'a', '.env': 'DB_PASSWORD="from-dotenv"\r\n' });
    repo.sandbox.env.DEPLOY_TARGET = 'from-the-environment';
    const text = `kept ${repo.path}/x file://${repo.sandbox.home} /usr/lib/y from-the-environment from-the-suite from-dotenv pg://me:from-a-url@db`;
    const log = 'from-the-log';
    const named = { file: `${repo.path}/x.js`, tests: [text] };
    giveEvidence(repo, {
      receipt: {
        command: log,
        filters: { grep: text },
        problems: [{ code: 'crash', outcome: 'bad', message: log }],
        failures: [{ file: named.file, test: text, message: log }],
        omissions: [{ ...named, kind: 'deselected', reason: text, filter: text }],
        comparison: { base: null, baseline: null, note: log, removed: [named], cases: [] },
      },
      review: {
        verdict: 'CHANGES_REQUIRED',
        summary: text,
        findings: [{ severity: 'major', file: named.file, line: 1, message: text }],
      },
    });
    store(repo, {
      kind: 'approval',
      commit,
      omissions: [{ ...named, kind: 'deselected', suite: 'unit' }],
      ...decided,
      reason: text,
    });
    store(repo, { kind: 'waiver', commit, base: null, ...decided, reason: text });
    store(repo, { kind: 'origin', commit, builders: ['claude'], assumed: [], runnable: true });
    expect(repo.gate('publish').code).to.equal(0);

    const note = noteOf(server, commit);
    expect(JSON.parse(note).records.map(({ kind }) => kind)).to.have.members([
      'tests',
      'origin',
      'review',
      'waiver',
      'approval',
    ]);
    expect(note)
      .to.include('kept')
      .and.not.include(repo.sandbox.root)
      .and.not.match(/from-|\/usr|"runnable":true/);
    const packet = repo.gate('verify', 'main..HEAD', '--format', 'md');
    expect(packet.stdout).to.include('Waived').and.include('CHANGES_REQUIRED');
    expect(packet.code).to.equal(0);
  });

  it('keeps routes, relative paths, short values and what the policy matches by', () => {
    const reason = 'GET /api/users, src/usr/lib/a, production, reads /etc/hosts in my-long-package';
    const redaction = {
      variables: [
        ['NODE_ENV', 'production'],
        ['NAME', 'my-long-package'],
      ],
      publicText: '*/etc/hosts in my-long-package',
    };
    expect(redactRecords([{ kind: 'waiver', reason }], redaction)[0].reason).to.equal(reason);
  });
});
