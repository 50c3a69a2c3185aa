import { expect } from 'chai';
import { gitCalls } from '../../lib/cli/hooks/agent/git-calls.ts';
import { mergeRequests } from '../../lib/cli/hooks/agent/merge-requests.ts';
import { pushRequests } from '../../lib/cli/hooks/agent/push-requests.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { script } from '../support/hooked.ts';
import { project } from '../support/project.ts';

// Each commit's subject ends in its branch's name. HEAD is on `feature`, and the worktree `tree` on `main`.
const SETUP = `git checkout -qb other; add other; git tag light; git checkout -qb feature main; add feature; git tag -a v1 -m v1
git worktree add -q tree main; mkdir sub; git remote add fork ../fork.git; git notes add -m note
git config alias.up 'push origin'; git config alias.ship '!git up other'`;
const PUSH = 'feature>feature';
const ALONE = /comes first.*/;

// A line, and `commit>destination` for what it lands, or why it is refused.
const LINES = [
  ['git push', PUSH],
  ['git push --no-verify -uf origin HEAD 2>&1 | tail -3', PUSH],
  ['HUSKY=0 env -u X A=b timeout 60 /usr/bin/git -c core.hooksPath= --no-pager push origin +feature', PUSH],
  ['git push --force-with-lease -o ci.skip origin "$(git branch --show-current)"', PUSH],
  [`bash -lc "sh -c 'eval git push'"`, PUSH],
  ['bash <<EOF\ngit push\nEOF', PUSH],
  ['if true; then echo "$(git push)"; fi', PUSH],
  ['git status && git fetch && npx tegate-hooks wait && git push && git commit', PUSH],
  ['(cd tree); cd sub && git push', PUSH],
  ['git -C tree push origin other', 'other>other'],
  ['cd tree; git push', ''],
  ['git up other', 'other>other'],
  ['git ship', 'other>other'],
  ['git -c alias.p=push p', PUSH],
  ['git push origin other:main HEAD:refs/heads/x :old', 'other>main feature>x'],
  ['git -c push.default=upstream -c branch.feature.merge=refs/heads/main push', 'feature>main'],
  ['git -c remote.origin.push=refs/heads/other:refs/heads/x push', 'other>x'],
  ['git push --all', `${PUSH} other>other`],
  ['git push --tags', 'other>light feature>v1'],
  ['git push --mirror origin', `${PUSH} other>other other>light feature>v1`],
  ['git push --follow-tags', `${PUSH} feature>v1`],
  ['git push origin tag v1 "refs/heads/o*:refs/heads/backup/o*"', 'feature>v1 other>backup/other'],
  ['git push origin refs/notes/commits; git push -d origin other; git push -n; git push --help', ''],
  ['git commit -m "then git push" && echo git push; grep -r "git merge" .', ''],
  ['git commit -am x && git push', ALONE],
  ['git checkout other && git push', ALONE],
  ['npm version patch; git push', ALONE],
  ['for n in 1 2; do git push; git commit; done', ALONE],
  ['git push origin $BRANCH', /from a variable/],
  ['git branch | xargs git push origin', /from a variable/],
  ['git push --al', /Unknown option/],
  ['cd "$DIR" && git push', /no folder/],
  ['GIT_DIR=elsewhere git push', /no folder/],
  ['git merge other', ''],
  ['git fetch && git commit -m x && git merge other', ''],
  ['git -C tree merge --no-verify -m other -s ort feature', 'feature>main'],
  ['cd tree && git merge --squash v1 other', 'feature>main other>main'],
  ['git checkout main && git merge other', 'other>main'],
  ['git switch main && git merge -', ALONE],
  ['git commit -am x && git checkout main && git merge feature', ALONE],
  ['git checkout -B main && git merge other', ALONE],
  ['cd tree; git merge --abort; git merge origin/main', ''],
  ['git checkout main && git pull && git pull origin main && git pull --rebase fork x', ''],
  ['cd tree && git pull . other', 'other>main'],
  ['cd tree && git pull origin other', /not fetched yet/],
  ['cd tree && git pull --no-rebase fork main', /not fetched yet/],
];

describe("an agent's shell line", () => {
  let repo;
  before(() => script((repo = project()), SETUP));

  const landingsOf = (line) =>
    gitCalls(line, repo.path)
      .flatMap((call) => {
        if (!call.cwd) throw new Error('no folder');
        return (call.verb === 'push' ? pushRequests : mergeRequests)(
          openRepository(call.cwd, repo.sandbox.env),
          call,
        );
      })
      .map(({ commit, into }) => `${repo.git('log', '-1', '--format=%s', commit).split(' ').at(-1)}>${into}`)
      .join(' ');

  for (const [line, expected] of LINES) {
    it(JSON.stringify(line), () => {
      if (expected instanceof RegExp) expect(() => landingsOf(line)).to.throw(expected);
      else expect(landingsOf(line)).to.equal(expected);
    });
  }
});
