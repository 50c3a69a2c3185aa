import fs from 'node:fs';
import { expect } from 'chai';
import { drained, gatedProject, gatePath, script } from '../support/hooked.ts';
import { copyOf, withIdleNode } from '../support/lineage.ts';

/** `main` with staged, unstaged, untracked and stashed work. `feature`, `second` and `clash` fork from its parent or from it. */
const BRANCHES = `add a; git tag -a v1 -m v1; git push -q origin feature
git checkout -qb second main; add b
git checkout -qb clash main; add own theirs
git checkout -qb diverged main; add own ours
git checkout -q main`;
const DIRTY = `echo stashed >>notes; git stash -q; echo unstaged >>notes; echo untracked >new`;
const STAGED = 'echo staged >staged; git add staged';
const DIVERGED = 'git reset -q --keep diverged';

// What to prepare, and the merge. Git makes no true merge over staged work.
const MERGES = [
  [STAGED, 'git merge feature'],
  [STAGED, 'git merge --ff-only v1'],
  [STAGED, 'git merge --squash feature'],
  [STAGED, 'git merge --autostash feature'],
  ['', 'git merge --no-ff --no-verify feature'],
  ['', 'git merge --no-ff --no-commit feature'],
  ['', 'git merge feature second'],
  [DIVERGED, 'git merge feature'],
  [DIVERGED, 'git merge --autostash feature'],
  [DIVERGED, 'git merge -s ours feature'],
  [DIVERGED, 'git merge clash', 'CONFLICT'],
  [STAGED, 'git pull origin feature'],
  ['git checkout -q notes', 'git pull --rebase origin feature'],
  [DIVERGED, 'git pull --no-rebase origin feature'],
];

const STATE = `git rev-parse HEAD; git ls-files --stage; git status --porcelain; git diff; git stash list
ls -l --full-time 2>/dev/null || ls -lT; ls .git | grep -E 'MERGE|SQUASH' || true`;

describe('a merge into a protected branch', () => {
  let lacking, ready;
  before(() => {
    ({ repo: ready } = gatedProject({
      files: { notes: 'notes\n' },
      before: (repo) => script(repo, BRANCHES),
    }));
    script(ready, DIRTY);
    lacking = copyOf(ready);
    // Refusals queue the evidence, which must not arrive between two of them.
    fs.writeFileSync(gatePath(lacking, 'runtime/dist/lib/worker.cjs'), '');
    for (const branch of ['feature', 'second', 'clash']) expect(ready.gate('run', branch).code).to.equal(0);
    fs.rmSync(gatePath(ready, 'queue'), { recursive: true });
    fs.writeFileSync(gatePath(ready, 'runtime/dist/lib/worker.cjs'), '');
  });

  for (const [prepare, merge, conflict] of MERGES) {
    it(`refuses \`${merge}\`${prepare === DIVERGED ? ' after diverging' : ''} untouched, and allows it with evidence`, () => {
      const repo = copyOf(lacking);
      const before = script(repo, `${prepare}\n${STATE}`);
      const refused = repo.sh(merge, { env: { GIT_EDITOR: 'true' } });
      expect(refused.code).to.not.equal(0);
      expect(refused.stderr).to.include('refused the merge into main').and.include('Next: tegate-hooks wait');
      expect(script(repo, STATE)).to.equal(before);

      fs.cpSync(gatePath(ready, 'records'), gatePath(repo, 'records'), { recursive: true });
      const allowed = repo.sh(merge, { env: { GIT_EDITOR: 'true' } });
      expect(allowed.code, allowed.output).to.equal(conflict ? 1 : 0);
      expect(allowed.output).to.include(conflict ?? 'is ready');
      const verdicts = allowed.stderr.split('\n').filter((line) => line.includes('is ready'));
      expect(verdicts).to.eql([...new Set(verdicts)]);
    });
  }

  it('is refused in a linked worktree', () => {
    const repo = copyOf(lacking);
    const { stderr } = repo.sh(
      'git checkout -q second; git worktree add -q tree main; cd tree; git merge feature',
    );
    expect(stderr).to.include('refused the merge into main');
  });

  it('is refused by pre-merge-commit if it gets that far, whatever was allowed before', () => {
    const repo = copyOf(lacking);
    script(repo, 'git checkout -q diverged; git merge -q feature; git checkout -q main');
    fs.writeFileSync(gatePath(repo, 'runtime/hooks/reference-transaction.sh'), 'exit 0\n');
    expect(repo.sh('git merge --no-ff feature').stderr).to.include('refused the merge into main');
    expect(repo.git('rev-parse', 'HEAD')).to.equal(lacking.git('rev-parse', 'HEAD'));
  });

  for (const file of [
    'dist/lib/merge.cjs',
    'hooks/gate.sh',
    'hooks/node.sh',
    'hooks/reference-transaction.sh',
  ]) {
    for (const [damage, command] of [
      ['empty', ': >'],
      ['missing', 'rm '],
    ]) {
      it(`is refused when ${file} is ${damage}, while a reset still works`, () => {
        const repo = copyOf(ready);
        const { code, stderr } = repo.sh(`${command}.git/tegate/runtime/${file}; git merge feature`);
        expect(code).to.not.equal(0);
        expect(stderr).to.match(/tegate: refused.*\nNext: .*tegate-hooks install/);
        script(repo, 'git reset -q --hard second');
      });
    }
  }

  it('is refused under TEGATE_DOCTOR, which only lists the hooks and queues nothing', () => {
    const repo = copyOf(ready);
    const env = { TEGATE_DOCTOR: `${repo.path}/.git/fired` };
    for (const command of ['git merge feature', 'git push origin second'])
      expect(repo.sh(command, { env }).code).to.not.equal(0);
    script(repo, 'add x; git commit -q --amend', env);
    expect(new Set(repo.read('.git/fired').trim().split('\n'))).to.have.all.keys(
      'reference-transaction',
      'pre-push',
      'post-commit',
      'post-rewrite',
    );
    expect(fs.existsSync(gatePath(repo, 'queue'))).to.equal(false);
  });

  it('leaves other work as it was', () => {
    const repo = copyOf(lacking);
    const output = script(
      repo,
      `git push -q --no-verify origin second:main; git update-ref refs/remotes/origin/main main
      git pull -q; git merge -q second; git stash -q; git stash pop -q; git gc -q; git pack-refs --all
      git checkout -q notes; git branch -q -D clash; git branch -q -m diverged renamed`,
    );
    expect(output).to.equal('');
    script(
      withIdleNode(repo),
      'git checkout -q feature; git rebase -q main; git checkout -q main; git reset -q --hard feature',
    );
  });

  it('needs nothing on another branch, and queues the merge commit', async () => {
    const { repo } = gatedProject({ before: (clone) => script(clone, BRANCHES) });
    expect(script(repo, 'git checkout -q second; git merge -q feature')).to.match(
      /^tegate: queued \w{10} .*\n$/,
    );
    await drained(repo);
    expect(script(repo, 'git checkout -q main; git merge -q second'))
      .to.include('is ready')
      .and.not.include('queued');
  });
});
