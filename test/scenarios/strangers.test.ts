import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { drained, gatedProject, HOOKS_OFF, script } from '../support/hooked.ts';
import { copyOf, landingAfterTickets, withIdleNode } from '../support/lineage.ts';

/** Fetches two commits made in another clone, as `origin/theirs`, and moves `main` on so that a copy of them differs. */
function meetStranger(repo) {
  script(
    repo,
    `git clone -q ../project.git ../stranger
    (cd ../stranger; add s; add t; git push -q origin HEAD:theirs; add p; git format-patch -1 --stdout >../patch)
    git fetch -q; git checkout -q main; add m; git push -q; git checkout -q feature`,
  );
}

const todo = (edit) => `GIT_SEQUENCE_EDITOR="sed -i.old '${edit}'" git rebase -qi main`;
const THEIRS = 'git checkout -q theirs';

// The steps, whether HEAD itself may run, and whether only a hook can tell.
const CASES = [
  ['a rebased stranger', `${THEIRS}; git rebase -q main`, false],
  [
    'a stranger rebased from another branch',
    'git branch -q theirs origin/theirs; add a; git rebase -q main theirs',
    false,
  ],
  ['an amended stranger', `${THEIRS}; git commit -q --amend --reset-author -m Mine`, false],
  ['a cherry-picked stranger', 'git cherry-pick origin/theirs', false],
  ['a stranger picked by fast-forward', 'git cherry-pick --ff origin/theirs~', false],
  [
    'a stranger picked without a commit',
    'git cherry-pick -n origin/theirs; git commit -qm Mine',
    false,
    'hooks',
  ],
  ['a squashed stranger', 'git merge -q --squash origin/theirs; git commit -q', false],
  [
    'a squashed stranger under a new message',
    'git merge -q --squash origin/theirs; git commit -qm Mine',
    false,
    'hooks',
  ],
  ['a stranger after a soft reset', `${THEIRS}; git reset -q --soft HEAD~2; git commit -qm Mine`, false],
  [
    'a stranger folded into an own commit',
    `add a; git cherry-pick origin/theirs; ${todo('2s/pick/fixup/')}`,
    false,
  ],
  [
    'a stranger added to a rebase',
    `add a; GIT_SEQUENCE_EDITOR="echo pick origin/theirs >>" git rebase -qi main`,
    false,
  ],
  ["a stranger's patch", 'git am -q ../patch', false],
  [
    'an altered patch of an own commit',
    'add a; git format-patch -1 --stdout | sed s/^+text/+other/ >../altered; git reset -q --hard main; git am -q ../altered',
    false,
  ],
  [
    'a stranger that a skipped pick leaves HEAD on',
    'add s mine; git rebase origin/theirs || git rebase --skip',
    false,
  ],
  ['an own commit', 'add a', true],
  ['an own commit on top of a stranger', `${THEIRS}; add a`, true],
  ['an own commit after a stranger was thrown away', `${THEIRS}; git reset -q --hard main; add s mine`, true],
  ['an own commit, amended', 'add a; git commit -q --amend -m New', true],
  [
    'an own commit, rebased twice',
    'add a; add b; git rebase -q main; git rebase -q --onto origin/theirs main',
    true,
  ],
  ['an own commit, rebased by a pull', 'add a; git pull -q --rebase origin main', true],
  ['own commits, squashed in a rebase', `add a; add b; ${todo('2s/pick/squash/')}`, true],
  ['an own commit, cherry-picked', 'add a; git checkout -qb other main; git cherry-pick feature', true],
  [
    'own commits that merged upstream, squashed',
    'add a; git merge -q main; git checkout -qb other main~; git merge -q --squash feature; git commit -q',
    true,
  ],
  [
    'an own commit in another worktree',
    'git worktree add -q --detach ../tree$$; (cd ../tree$$; add a; git rebase -q main; git branch made); git checkout -q made',
    true,
  ],
  ['a revert', 'git merge -q main; git revert HEAD', true],
];

describe('what may run unasked', () => {
  let template;
  before(() => (template = withIdleNode(gatedProject({ before: meetStranger }).repo)));

  for (const [title, steps, isRunnable, needsHooks] of CASES) {
    for (const [mode, env] of [['', {}], ...(needsHooks ? [] : [[' with hooks off', HOOKS_OFF]])]) {
      it(`${isRunnable ? 'includes' : 'excludes'} ${title}${mode}`, async () => {
        const repo = copyOf(template);
        script(repo, steps, env);
        const { commit, foreign } = await landingAfterTickets(repo);
        expect(!foreign.includes(commit)).to.equal(isRunnable);
      });
    }
  }

  it("runs nothing of a stranger's until run names it, and then also after a rebase", async () => {
    const suites = { unit: { run: 'echo >>"$HOME/ran"', runner: 'exit-code' } };
    const { repo, reviewers } = gatedProject({ policy: { suites }, before: meetStranger });
    const ran = join(repo.sandbox.home, 'ran');
    script(repo, 'add a; git merge -q origin/theirs');
    await drained(repo);
    script(repo, 'git checkout -qb copy main; git cherry-pick origin/theirs; add b');
    fs.rmSync(ran, { force: true });
    const callsBefore = reviewers.calls().length;
    const push = repo.sh('git push origin copy feature');
    expect(push.code).to.equal(1);
    expect(push.stderr)
      .to.include('came from elsewhere')
      .and.match(/Next: .* run \w+/);
    const merge = repo.sh('git checkout -q main; git merge origin/theirs; git checkout -q copy');
    expect(merge.stderr).to.match(/came from elsewhere[^]*Next: .* run \w+/);
    await drained(repo);
    expect([fs.existsSync(ran), reviewers.calls().length]).to.eql([false, callsBefore]);

    expect(repo.gate('run').code).to.equal(0);
    script(repo, 'git rebase -q --onto main~ main; git push origin copy');
  });

  it('includes commits from before install, rebased after it', () => {
    const { repo } = gatedProject({
      before: (clone) => (meetStranger(clone), script(clone, 'add a; add b')),
    });
    expect(script(repo, 'git rebase -q main; git push origin feature')).to.include('is ready');
  });
});
