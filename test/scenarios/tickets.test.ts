import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'chai';
import { drained, gatedProject, gatePath, queued, script } from '../support/hooked.ts';
import { copyOf, landingAfterTickets, withIdleNode } from '../support/lineage.ts';

const jobsOf = (repo) =>
  queued(repo, 'jobs').map((name) => JSON.parse(fs.readFileSync(gatePath(repo, 'queue/jobs', name), 'utf8')));

describe('a commit', () => {
  let template;
  before(
    () =>
      (template = withIdleNode(
        gatedProject({
          before: (repo) =>
            script(repo, 'add a; add b; add c; git checkout -q main; add m; git checkout -q feature'),
        }).repo,
      )),
  );

  for (const [title, steps, branch = 'feature'] of [
    ['commit', 'add d'],
    ['amend', 'git commit -q --amend -m New'],
    ['rebase', 'git rebase -q main'],
    ['rebase --apply', 'git rebase -q --apply main'],
    ['merge', 'git merge -q main'],
    ['cherry-pick', 'git cherry-pick main >/dev/null'],
    ['revert', 'git revert HEAD >/dev/null'],
    ['am', 'git format-patch -1 --stdout main | git am -q'],
    ['a detached HEAD', 'git checkout -q --detach; add d', null],
    [
      'a branch named like shell code',
      `git checkout -qb '$(touch\${IFS}x);"=%s'; add d`,
      '$(touch${IFS}x);"=%s',
    ],
  ]) {
    it(`made by ${title} prints one line and queues one job`, async () => {
      const repo = copyOf(template);
      const output = script(repo, steps);
      const { commit } = await landingAfterTickets(repo);
      expect(output).to.equal(`tegate: queued ${commit.slice(0, 10)} for tests and review.\n`);
      const [job, ...more] = jobsOf(repo);
      expect([job, more]).to.eql([{ ...job, commit, branch, worktree: repo.path }, []]);
      expect(job.path).to.include(repo.sandbox.env.PATH);
    });
  }

  it('writes no variable but PATH and the markers into its ticket while no worker runs', () => {
    const repo = copyOf(template);
    script(repo, 'add d', { CLAUDECODE: '1', CODEX_API_KEY: 'secret', ANTHROPIC_API_KEY: 'secret' });
    expect(script(repo, 'cat .git/tegate/queue/tickets/*'))
      .to.include('CLAUDECODE=1')
      .and.not.include('secret');
  });

  for (const [title, damage] of [
    ['empty', ': >"$1"'],
    ['cut short', 'head -c 30 "$1" >half; mv half "$1"'],
    ['a folder', 'rm "$1"; mkdir "$1"'],
    [
      'among junk and the ticket of a pruned commit',
      `: >"\${1%/*}/.DS_Store"; cp "$1" "\${1%/*}/${'1'.repeat(40)}.post-merge.1"`,
    ],
  ]) {
    it(`is not lost when its ticket is ${title}`, async () => {
      const repo = copyOf(template);
      script(repo, `add d; set -- .git/tegate/queue/tickets/*; ${damage}; touch -t 202001010000 "$1"`);
      const { commit, foreign } = await landingAfterTickets(repo);
      expect(jobsOf(repo).map((job) => job.commit)).to.include(commit);
      expect(foreign).to.eql([]);
    });
  }

  for (const hasSetsid of [true, false]) {
    it(`holds no pipe, and its worker outlives the caller's process group ${hasSetsid ? 'with' : 'without'} setsid`, async () => {
      const { repo, reviewers } = gatedProject();
      reviewers.script('codex', { waitFor: `${repo.sandbox.home}/go` });
      // As on macOS, where sh is bash.
      const mac = repo.sandbox.folder('mac');
      script(
        mac,
        'for name in git cat mkdir node; do ln -s "$(command -v $name)" .; done; ln -s "$(command -v bash)" sh',
      );
      const env = { ...repo.sandbox.env, ...(hasSetsid ? {} : { PATH: `${repo.sandbox.bin}:${mac.path}` }) };
      const line = 'git commit --allow-empty -m Empty 2>&1 | cat; kill -9 0';
      await once(spawn('sh', ['-c', line], { cwd: repo.path, env, detached: true }), 'close');
      script(repo, 'touch ~/go');
      await drained(repo);
      expect(repo.gate('check').code).to.equal(0);
    });
  }

  it('starts a worker although worker.pid names another process', async () => {
    const { repo } = gatedProject();
    script(repo, `mkdir -p .git/tegate/queue; echo ${process.pid} >.git/tegate/queue/worker.pid; add a`);
    await drained(repo);
    expect(repo.gate('check').code).to.equal(0);
  });
});
