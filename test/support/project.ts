import { join } from 'node:path';
import { installReviewers } from './reviewers.ts';
import { Folder, Sandbox } from './sandbox.ts';

export const POLICY = { setup: false, push_wait: '60s', suites: { unit: { run: 'node --test' } } };

/** A node:test file. A name alone passes; `[name, body]` has that body. */
export function testFile(...tests) {
  const lines = tests
    .map((test) => [test].flat())
    .map(([name, body = '']) => `test(${JSON.stringify(name)}, (t) => { ${body} });`);
  return `const test = require('node:test');\n${lines.join('\n')}\n`;
}

/**
 * A repository whose `main`, with a policy and two passing tests, is on a bare `origin`. No hooks are installed.
 * `policy` is merged over `POLICY`.
 */
export function project({
  policy = {},
  files = {},
  remote = true,
  sandbox = new Sandbox(),
  name = 'project',
} = {}): Folder {
  const repo = sandbox.withGate().repository(name);
  repo.commit(
    { 'tegate.yaml': { ...POLICY, ...policy }, 'test/a.test.js': testFile('one', 'two'), ...files },
    { message: 'Start' },
  );
  if (remote) {
    repo.git('init', '--quiet', '--bare', join(sandbox.root, `${name}.git`));
    repo.git('remote', 'add', 'origin', join(sandbox.root, `${name}.git`));
    repo.git('push', '--quiet', '--set-upstream', 'origin', 'main');
  }
  return repo;
}

export const codesOf = ({ json }) => json.reasons.map(({ code }) => code);

/** A project with stand-in reviewers, on a branch called `feature`. */
export function onFeature(options?) {
  const repo = project(options);
  const reviewers = installReviewers(repo.sandbox);
  repo.git('checkout', '--quiet', '-b', 'feature');
  return { repo, reviewers };
}

/** Moves `origin/main` to a commit, as if it had landed. */
export function land(repo, commit = 'HEAD') {
  repo.git('push', '--quiet', '--force', '--no-verify', 'origin', `${commit}:refs/heads/main`);
}
