import { parsePolicy } from '../../lib/model/parse-policy.ts';

/** Plain records and landings, for tests of the pure decision. */

export const policyOf = (file = {}) =>
  parsePolicy(Buffer.from(JSON.stringify({ suites: { unit: { run: 'test' } }, ...file }))).policy;

export function receiptOf(suite, tree, changes = {}) {
  return {
    suite: suite.name,
    command: suite.run,
    evidence: 'probe',
    runners: ['mocha'],
    workerCrashes: 0,
    exitCode: 0,
    filters: {},
    selectionDigest: 'ids',
    executionDigest: 'ids',
    startedAt: '',
    finishedAt: '',
    logDigest: null,
    fingerprint: { tree, lockfiles: {}, tools: {}, suiteDefinition: suite.definition },
    problems: [],
    failures: [],
    omissions: [],
    comparison: { base: null, baseline: null, removed: [], cases: [] },
    ...changes,
    counts: {
      discovered: 2,
      selected: 2,
      deselected: 0,
      started: 2,
      completed: 2,
      passed: 2,
      failed: 0,
      skipped: 0,
      ...changes.counts,
    },
  };
}

export const reviewOf = (head, base, changes = {}) => ({
  kind: 'review',
  commit: head.id,
  tree: head.tree,
  base: base?.id ?? null,
  baseTree: base?.tree ?? null,
  reviewer: 'codex',
  builders: [],
  usable: ['codex', 'claude'],
  verdict: 'ACCEPT',
  summary: '',
  findings: [],
  ...changes,
});

export const commitOf = (id, parents, changes = {}) => ({
  id,
  tree: `tree of ${id}`,
  parents,
  message: '',
  builders: ['claude'],
  evidence: { reviews: [], unreadable: [] },
  rejections: [],
  ...changes,
});

export const landingOf = (range, base, policy, changes = {}) => ({
  commit: range[0].id,
  into: null,
  free: null,
  base,
  range,
  policy: {
    policy,
    error: null,
    source: 'origin/main',
    destination: null,
    trustedCommit: 'tip',
    trustedDigest: policy.digest,
    edit: null,
  },
  change: { paths: [], dependents: [] },
  approvals: [],
  foreign: [],
  inProgress: { tests: false, review: false },
  ...changes,
});
