import { expect } from 'chai';
import { Folder } from './sandbox.ts';

/** The cheapest policy with two outcomes: a commit passes unless it holds a file called `bad`. */
export const QUICK_POLICY = {
  suites: { unit: { run: 'test ! -e bad', runner: 'exit-code' } },
  review: { mode: 'off' },
};

export const count = (text, pattern) => text.split(pattern).length - 1;

export function install(repo: Folder, ...flags) {
  const { code, output } = repo.gate('install', ...flags);
  expect(code, output).to.equal(0);
  return repo;
}

let changes = 0;

/** Shows that a real commit is queued, and that its push and its merge into `into` are refused, each once. */
export function expectGated(repo: Folder, { env = {}, into = 'main' } = {}) {
  const branch = `bad-${(changes += 1)}`;
  const git = (...args) => repo.run(['git', ...args], { env });
  const once = (result, pattern) => expect(count(result.output, pattern), result.output).to.equal(1);
  git('checkout', '--quiet', '-b', branch);
  repo.write({ bad: branch });
  git('add', 'bad');
  once(git('commit', '-m', 'Break'), 'tegate: queued');

  const push = git('push', 'origin', branch);
  once(push, 'refused the push to');
  expect(push.code).to.equal(1);

  git('checkout', '--quiet', '--ignore-other-worktrees', into);
  const before = git('rev-parse', 'HEAD').stdout;
  once(git('merge', branch), 'refused the merge into');
  expect(git('rev-parse', 'HEAD').stdout).to.equal(before);
  return push.output;
}

/** The config and every hook file, with modes. */
export const hookSnapshot = (repo: Folder) =>
  repo.sh(
    'cat .git/config; cd .git; find hooks* -perm -100 | sort; find hooks* -type f -exec cksum {} + | sort',
  ).output;

export const runsConfigHooks = (repo: Folder) => repo.run(['git', 'hook', 'list', 'pre-push']).code !== 129;
