import { join } from 'node:path';
import { readEvidence, readRejections } from '../../lib/evidence/read-records.ts';
import { parsePolicy } from '../../lib/model/parse-policy.ts';
import { produceReview } from '../../lib/review/produce-review.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { installReviewers } from '../support/reviewers.ts';
import { Sandbox } from '../support/sandbox.ts';

export const policyWith = (review = {}) =>
  parsePolicy(Buffer.from(JSON.stringify({ suites: { unit: { run: 'true' } }, review }))).policy;

/** A repository whose first commit is trusted, with stand-in reviewers. */
export function reviewFixture({
  engines = ['claude', 'codex'],
  files = { 'index.js': 'one\n' },
  init = [],
} = {}) {
  const sandbox = new Sandbox();
  const reviewers = installReviewers(sandbox, engines);
  const project = sandbox.repository('project', ...init);
  const trusted = project.commit(files);
  return { sandbox, reviewers, trusted, ...reviewsIn(project, trusted) };
}

export function reviewsIn(project, firstTrusted) {
  const { sandbox } = project;
  // The cache folder is found through this process's own environment.
  process.env.XDG_CACHE_HOME = join(sandbox.home, '.cache');

  const repository = openRepository(project.path, sandbox.env);
  const end = (id) => id && { id, tree: project.git('rev-parse', `${id}^{tree}`) };
  const commitsAbove = (base, head, builders) =>
    project
      .git('log', '-z', '--topo-order', '--format=%H%n%T%n%P%n%B', head, ...(base ? [`^${base}`] : []))
      .split('\0')
      .filter(Boolean)
      .map((entry) => {
        const [id, tree, parents, ...message] = entry.split('\n');
        const { rejections } = readRejections(repository, tree);
        const evidence = readEvidence(repository, id);
        return {
          id,
          tree,
          parents: parents.split(' '),
          message: message.join('\n'),
          builders,
          evidence,
          rejections,
        };
      });

  /** Reviews `base`..`head` and returns the head's evidence. */
  async function review(options = {}) {
    const {
      head = 'HEAD',
      trusted = firstTrusted,
      base = trusted,
      builders = ['claude'],
      policy,
      env,
      reviewerCommit = trusted,
      ...rest
    } = options;
    const range = commitsAbove(trusted, head, builders);
    const commit = range[0].id;
    const commits = (base === trusted ? range : commitsAbove(base, head, builders)).map(({ id }) => id);
    await produceReview({
      repository,
      landing: { commit, base: end(trusted), range, policy: { reviewerCommit, source: 'origin/main' } },
      policy: policyWith(policy),
      need: { base: end(base), commits, builders, tried: false },
      surface: { requiredSuites: ['unit'], requiredCases: [], excusedSuites: [] },
      branch: 'feature',
      worktree: project.path,
      explicit: false,
      env: { ...sandbox.env, ...env },
      signal: new AbortController().signal,
      onProgress() {},
      ...rest,
    });
    return readEvidence(repository, commit);
  }
  return { project, repository, review };
}
