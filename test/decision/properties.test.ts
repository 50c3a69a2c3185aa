import { expect } from 'chai';
import fc from 'fast-check';
import { decide } from '../../lib/decision/decide.ts';
import { commitOf, landingOf, policyOf, receiptOf, reviewOf } from '../support/evidence.ts';

const ENGINES = ['codex', 'claude', 'gemini'];
const POLICIES = {
  'different-engine': policyOf(),
  'same-engine': policyOf({ review: { mode: 'same-engine' } }),
};
const RUNS = { seed: 20270102, numRuns: 3000 };

const pick = fc.nat(1000);
const worlds = fc.record({
  commits: fc.array(
    fc.record({
      parents: fc.array(fc.constantFrom(1, 1, 1, 2, 3), { minLength: 1, maxLength: 2 }),
      sameTreeAsParent: fc.constantFrom(false, false, true),
      builders: fc.oneof(fc.constant(['claude']), fc.constant(['claude']), fc.subarray(ENGINES)),
    }),
    { minLength: 2, maxLength: 8 },
  ),
  trusted: fc.option(pick, { freq: 6 }),
  reviews: fc.array(
    fc.record({
      head: pick,
      base: pick,
      reviewer: fc.constantFrom('codex', 'codex', 'claude'),
      verdict: fc.constantFrom(...Array(7).fill('ACCEPT'), 'CHANGES_REQUIRED'),
    }),
    { maxLength: 30, size: 'max' },
  ),
  waived: fc.option(pick, { freq: 2 }),
  tests: fc.constantFrom('pass', 'pass', 'pass', 'pass', 'none', 'fail', 'outage', 'stale', 'skip'),
  mode: fc.constantFrom('different-engine', 'different-engine', 'same-engine'),
});

/** Builds the graph and its records. Reviews join any two commits, related or not. */
function build(world) {
  const all = [];
  for (const [index, { parents, sameTreeAsParent, builders }] of world.commits.entries()) {
    const ids = [...new Set(parents.map((back) => all[Math.max(0, index - back)]?.id).filter(Boolean))];
    const twin = sameTreeAsParent && all.find(({ id }) => id === ids.at(-1));
    all.push(commitOf(`c${index}`, ids, { builders, ...(twin && { tree: twin.tree }) }));
  }
  const byId = (id) => all.find((commit) => commit.id === id);
  const ancestry = (commit) =>
    commit ? [...new Set([commit, ...commit.parents.map(byId).flatMap(ancestry)])] : [];
  const head = all.at(-1);
  const older = ancestry(head).slice(1);
  const base = world.trusted === null ? null : older[world.trusted % older.length];
  const range = all
    .filter((commit) => ancestry(head).includes(commit) && !ancestry(base).includes(commit))
    .reverse();

  const addReview = (review) => {
    byId(review.commit).evidence.reviews.push(review);
    if (review.verdict !== 'ACCEPT')
      all.filter(({ tree }) => tree === review.tree).forEach((twin) => twin.rejections.push(review));
  };
  for (const { head: at, base: from, ...rest } of world.reviews) {
    addReview(reviewOf(range[at % range.length], [base, ...all, null][from % (all.length + 2)], rest));
  }
  const waived = world.waived === null ? null : range[1 + (world.waived % 6)];
  if (waived) waived.evidence.waiver = { base: base?.id ?? null, by: 'Test', reason: 'why' };

  const policy = POLICIES[world.mode];
  const setTests = (changes) =>
    (head.evidence.tests = { receipts: [receiptOf(policy.suites[0], head.tree, changes)] });
  const receipts = {
    pass: {},
    fail: { counts: { passed: 1, failed: 1 }, exitCode: 1 },
    outage: { problems: [{ code: 'setup_failed', outcome: 'no_answer', message: 'setup failed' }] },
    stale: { fingerprint: { tree: head.tree, suiteDefinition: 'another' } },
    skip: {
      counts: { passed: 1, skipped: 1 },
      omissions: [{ kind: 'skipped', file: 'a', tests: ['x'], reason: 'skip' }],
    },
  };
  if (world.tests !== 'none') setTests(receipts[world.tests]);
  return { landing: landingOf(range, base, policy), head, base, range, byId, ancestry, addReview, setTests };
}

/** The rule of coverage, written as plainly and slowly as possible. */
function isCovered(graph, mode, commit) {
  const { base, range, byId, ancestry } = graph;
  if (commit === base) return true;
  if (!range.includes(commit)) return false;
  const descendsFrom = (older) => older === null || (older !== commit && ancestry(commit).includes(older));
  if (commit.evidence.waiver && descendsFrom(base)) return true;
  const baseTrees = [base?.tree ?? null, ...range.map(({ tree }) => tree)];
  if (commit.rejections.some(({ baseTree }) => baseTrees.includes(baseTree))) return false;

  const accepts = commit.evidence.reviews.filter(({ verdict }) => verdict === 'ACCEPT');
  const links = accepts.some((review) => {
    const from = byId(review.base) ?? null;
    if (!descendsFrom(from) || !isCovered(graph, mode, from)) return false;
    const builders = range
      .filter((each) => ancestry(commit).includes(each) && !ancestry(from).includes(each))
      .flatMap((each) => each.builders);
    const hasSecond = accepts.some(
      (other) => other.base === review.base && other.reviewer !== review.reviewer,
    );
    return (
      mode === 'same-engine' ||
      !builders.includes(review.reviewer) ||
      (hasSecond && review.usable.every((engine) => builders.includes(engine)))
    );
  });
  const parents = commit.parents.map(byId);
  return (
    links ||
    (parents.length > 1 &&
      parents.some((parent) => parent.tree === commit.tree && isCovered(graph, mode, parent)))
  );
}

/** Does what a next step says, with passing tests and accepting engines. */
function follow(next, graph, { needs, omissions }) {
  const { head, landing } = graph;
  if (next.startsWith('npx tegate-hooks run')) {
    if (needs.suites.length > 0) graph.setTests({});
    const outsider = ENGINES.find((engine) => !needs.review?.builders.includes(engine));
    for (const reviewer of needs.review ? (outsider ? [outsider] : ENGINES.slice(0, 2)) : []) {
      graph.addReview(reviewOf(head, needs.review.base, { reviewer, usable: ENGINES }));
    }
  } else if (next.includes('tegate-hooks approve')) {
    landing.approvals.push({ commit: head.id, omissions, by: 'Test', reason: 'why' });
  } else {
    expect(next).to.match(/^fix .* and commit again/);
    const fix = commitOf(`${head.id}+`, [head.id]);
    fix.evidence.tests = { receipts: [receiptOf(landing.policy.policy.suites[0], fix.tree)] };
    Object.assign(landing, { commit: fix.id, range: [fix, ...landing.range] });
    Object.assign(graph, { head: fix, addReview: (review) => fix.evidence.reviews.push(review) });
  }
}

describe('the decision, over random commit graphs', () => {
  it('allows exactly when the tests pass and links lead to the trusted base', () => {
    const outcomes = { allow: 0, bad: 0, no_answer: 0 };
    const property = fc.property(worlds, (world) => {
      const graph = build(world);
      const { outcome, chain } = decide(graph.landing);
      outcomes[outcome] += 1;
      expect(outcome === 'allow').to.equal(
        world.tests === 'pass' && isCovered(graph, world.mode, graph.head),
      );
      if (outcome !== 'allow') return;
      expect([...chain.map(({ head }) => head), graph.base?.id ?? null]).to.eql([
        graph.head.id,
        ...chain.map(({ base }) => base),
      ]);
    });
    fc.assert(property, RUNS);
    expect(Math.min(...Object.values(outcomes))).to.be.above(RUNS.numRuns / 10);
  });

  it('gives every refusal a next step that leads to an allow', () => {
    const property = fc.property(worlds, (world) => {
      const graph = build(world);
      for (let steps = 0; steps < 3; steps += 1) {
        const decision = decide(graph.landing);
        if (decision.outcome !== 'allow') follow(decision.reasons[0].next, graph, decision);
      }
      expect(decide(graph.landing).reasons).to.eql([]);
    });
    fc.assert(property, RUNS);
  });

  it('blames the change only for a failure, an omission or a rejection', () => {
    const property = fc.property(worlds, (world) => {
      const graph = build(world);
      fc.pre(!['fail', 'skip'].includes(world.tests) && graph.head.rejections.length === 0);
      expect(decide(graph.landing).outcome).to.be.oneOf(['allow', 'no_answer']);
    });
    fc.assert(property, { ...RUNS, numRuns: 500 });
  });
});
