import { expect } from 'chai';
import { decide } from '../../lib/decision/decide.ts';
import { commitOf, landingOf, policyOf, receiptOf } from '../support/evidence.ts';

const base = { id: 'base', tree: 'base tree' };

function codes(receipt, { file = {}, message = '', baseReceipt, ...landing } = {}) {
  const policy = policyOf({ review: { mode: 'off' }, ...file });
  const [suite] = policy.suites;
  const head = commitOf('head', ['middle'], { message });
  head.evidence.tests = { receipts: [receiptOf(suite, head.tree, receipt)] };
  const baseTests = baseReceipt && { receipts: [receiptOf(suite, base.tree, baseReceipt)] };
  const range = [head, commitOf('middle', ['base'])];
  return decide(landingOf(range, base, policy, { baseTests, ...landing })).reasons.map(({ code }) => code);
}

const omitted = (kind, extra = {}) => ({
  omissions: [{ kind, file: 'test/a.js', tests: ['auth > ldap [1]'], reason: 'r', ...extra }],
});
const allowing = (entry) => ({ file: { allowed_omissions: [entry] } });
const approving = (kind, commit, extra = {}) => ({
  approvals: [
    {
      commit,
      by: 'Test',
      reason: 'r',
      omissions: [{ suite: 'unit', ...omitted(kind).omissions[0], ...extra }],
    },
  ],
});
const withCase = (state) => ({
  comparison: { base: 'base', baseline: null, removed: [], cases: [{ name: 'ldap*', state }] },
});
const required = { message: 'x\n\nRequires-Test: ldap*' };
const theCase = { suite: null, file: null, tests: ['ldap*'] };
const [OPEN, CASE, UNEVEN] = ['omissions_open', 'required_case_missing', 'not_reconciled'].map((code) => [
  code,
]);
const NO_COUNTS = { discovered: 0, selected: 0, started: 0, completed: 0, passed: 0 };
const NOT_STARTED = { kind: 'required_suite_not_started', suite: 'unit' };
const unstarted = (code) => ({
  runners: [],
  counts: NO_COUNTS,
  problems: [{ code, outcome: 'no_answer', message: 'm' }],
});

describe('test evidence', () => {
  for (const [title, receipt, facts, expected] of [
    ['a clean receipt', {}, {}, []],
    ['a test that never completed', { counts: { completed: 1, passed: 1 } }, {}, UNEVEN],
    ['other tests than were selected', { executionDigest: 'other' }, {}, UNEVEN],
    ['zero tests', { counts: NO_COUNTS }, {}, UNEVEN],
    [
      'every test filtered out',
      { counts: { ...NO_COUNTS, discovered: 2, deselected: 2 } },
      {},
      ['zero_tests'],
    ],
    ['a missing program that the policy allows', unstarted('command_not_found'), allowing(NOT_STARTED), []],
    [
      'a missing program and a broad entry',
      unstarted('command_not_found'),
      allowing({ suite: 'unit' }),
      ['command_not_found'],
    ],
    [
      'a missing program and an entry that does not match',
      unstarted('command_not_found'),
      allowing({ ...NOT_STARTED, file: 'x' }),
      ['command_not_found'],
    ],
    ['no events, whatever the policy allows', unstarted('no_events'), allowing(NOT_STARTED), ['no_events']],
    [
      'a failed setup, whatever the policy allows',
      unstarted('setup_failed'),
      allowing(NOT_STARTED),
      ['setup_failed'],
    ],
    ['a crash', { workerCrashes: 1 }, {}, UNEVEN],
    ['a skip that is not listed', { counts: { passed: 1, skipped: 1 } }, {}, UNEVEN],
    [
      'a failure under exit code 0',
      { counts: { passed: 1, failed: 1 } },
      allowing({ suite: 'unit' }),
      ['tests_failed'],
    ],
    ['a receipt of another tree', { fingerprint: { tree: 'x' } }, {}, ['tests_missing']],
    [
      'a comparison with a base no longer trusted',
      { comparison: { base: 'middle', cases: [] } },
      {},
      ['tests_missing'],
    ],
    ['a skip', omitted('skipped'), {}, OPEN],
    ['an inherited skip', omitted('skipped', { inherited: true }), {}, []],
    [
      'a skip that the base has since lost',
      omitted('skipped', { inherited: true }),
      { baseReceipt: {} },
      OPEN,
    ],
    ['a skip that the base has since gained', omitted('skipped'), { baseReceipt: omitted('skipped') }, []],
    [
      'a skip that was an expected failure',
      omitted('skipped'),
      { baseReceipt: omitted('expected_failure') },
      OPEN,
    ],
    [
      'a standing runtime skip',
      omitted('skipped_at_runtime'),
      { baseReceipt: omitted('skipped_at_runtime') },
      OPEN,
    ],
    ['a test run by a suite that does not count', omitted('deselected', { passedIn: 'gone' }), {}, OPEN],
    ['an entry by name', omitted('skipped'), allowing({ test: 'ldap [1]' }), []],
    ['an entry by wildcard and file', omitted('skipped'), allowing({ test: '*ldap*', file: 'test/**' }), []],
    ['an entry by part of a name', omitted('skipped'), allowing({ test: 'dap [1]' }), OPEN],
    ['an entry of another kind', omitted('skipped'), allowing({ test: '*', kind: 'deselected' }), OPEN],
    [
      'an entry by filter',
      omitted('deselected', { filter: 'marker=not slow' }),
      allowing({ filter: 'not slow' }),
      [],
    ],
    ['an earlier approval', omitted('skipped'), approving('skipped', 'elsewhere'), []],
    ['an approval of another test', omitted('skipped'), approving('skipped', 'head', { tests: ['x'] }), OPEN],
    ['a required case that passed', withCase('passed'), required, []],
    ['a required case nobody looked for', {}, required, ['tests_missing']],
    [
      'a required case and a broad entry',
      withCase('absent'),
      { ...required, ...allowing({ test: '*' }) },
      CASE,
    ],
    [
      'a required case whose skip is inherited',
      { ...withCase('skipped'), ...omitted('skipped', { inherited: true }) },
      required,
      [...CASE, ...OPEN],
    ],
    [
      'a required case approved in this change',
      withCase('absent'),
      { ...required, ...approving('expected_case_not_discovered', 'middle', theCase) },
      [],
    ],
    [
      'a required case approved in another',
      withCase('absent'),
      { ...required, ...approving('expected_case_not_discovered', 'other', theCase) },
      CASE,
    ],
  ]) {
    it(`${title}: ${expected.join(', ') || 'allowed'}`, () => expect(codes(receipt, facts)).to.eql(expected));
  }
});
