import { parsePolicy } from '../../lib/model/parse-policy.ts';
import { receiptOf } from './evidence.ts';
import { giveEvidence, store, team } from './team.ts';

const session = (check: string) => `import { findSession, touch } from './store.js';

export async function authenticate(token, now = Date.now()) {
  const session = await findSession(token);
  if (!session) return null;
${check}
  await touch(session, now);
  return session.user;
}
`;

/** A commit with open omissions, a suite that never started and a rejection, above a commit that was accepted. */
export function blockedCommit() {
  const suites = {
    'auth-unit': { run: 'npm run test:auth' },
    api: { run: 'pytest -m "not slow"' },
    integration: { run: 'npm run test:e2e' },
  };
  const allowed_omissions = [{ kind: 'deselected', filter: 'not slow', reason: 'run nightly' }];
  const rules = [
    {
      paths: ['auth/**'],
      required_suites: Object.keys(suites),
      required_cases: ['expired_session_is_rejected'],
    },
  ];
  const files = { 'auth/session.js': session('  if (session.expiresAt <= now) return null;') };
  const { repo } = team({ policy: { suites, rules, allowed_omissions }, files });
  const first = repo.commit({ 'auth/store.js': '' }, { message: 'Keep sessions in the store' });
  giveEvidence(repo, { receipt: false });
  const check =
    '  const limit = session.lastSeen + session.idleSeconds;\n  if (!session.remember && limit <= now) return null;';
  const commit = repo.commit(
    { 'auth/session.js': session(check) },
    { message: 'Extend a session while it is in use' },
  );
  const message =
    'expiresAt is no longer checked, so a stolen token with "remember" set stays valid for ever.';
  const review = {
    verdict: 'CHANGES_REQUIRED',
    summary: 'Sliding expiry replaces the absolute limit instead of adding to it.',
    findings: [{ severity: 'blocker', file: 'auth/session.js', line: 7, message }],
    builders: ['claude'],
  };
  giveEvidence(repo, { since: first, receipt: false, review });

  const [auth, api] = parsePolicy(Buffer.from(repo.read('tegate.yaml'))).policy.suites;
  const tree = repo.git('rev-parse', 'HEAD:');
  const ran = (selected) => ({ selected, started: selected, completed: selected });
  const comparison = {
    base: null,
    baseline: null,
    removed: [],
    cases: [{ name: 'expired_session_is_rejected', state: 'passed' }],
  };
  const skipped = ['ldap > binds with a service account', 'ldap > rejects a locked account'];
  const slow = Array.from({ length: 57 }, (_, index) => `test_export[${index}]`);
  const receipts = [
    receiptOf(auth, tree, {
      comparison,
      counts: { discovered: 126, ...ran(126), passed: 124, skipped: 2 },
      omissions: [
        {
          kind: 'skipped_at_runtime',
          file: 'test/ldap.test.js',
          tests: skipped,
          reason: 'no directory server',
        },
      ],
    }),
    receiptOf(api, tree, {
      comparison,
      counts: { discovered: 312, deselected: 57, ...ran(255), passed: 255 },
      omissions: [
        {
          kind: 'deselected',
          file: 'tests/test_export.py',
          tests: slow,
          reason: 'marker_filter',
          filter: 'markers=not slow',
        },
      ],
    }),
  ];
  store(repo, { kind: 'tests', commit, runId: 'run', receipts });
  return repo;
}

export const MARKUP =
  '</pre></code></details><script>document.title="ran"</script><img src=x onerror=alert(1)> [a](https://example.invalid) ' +
  '![b](c) **bold** _it_ `tick` ``` | \\| @team #12 www.example.invalid &lt; \u001b[31m\u202e\n\n# heading\n```\n- item';

/** A commit with markup in every field that someone else writes. */
export function markupCommit() {
  const { repo } = team();
  repo.commit({ 'a <b>.txt': `${MARKUP}\n` }, { message: MARKUP });
  const named = { file: MARKUP, message: MARKUP };
  giveEvidence(repo, {
    receipt: {
      command: MARKUP,
      filters: { [MARKUP]: MARKUP },
      counts: { passed: 1, failed: 1 },
      failures: [{ ...named, test: MARKUP }],
      omissions: [{ kind: 'skipped', file: MARKUP, tests: [MARKUP], reason: MARKUP }],
    },
    review: {
      verdict: 'CHANGES_REQUIRED',
      reviewer: MARKUP,
      model: MARKUP,
      summary: MARKUP,
      findings: ['a <b>.txt', MARKUP, '../out', 'test', 'nul\0'].map((file) => ({
        ...named,
        file,
        severity: 'major',
        line: 3,
      })),
    },
  });
  return repo;
}
