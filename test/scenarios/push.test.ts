import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { drained, gatedProject, gatePath, script } from '../support/hooked.ts';
import { copyOf } from '../support/lineage.ts';

const REFS = `add a; git branch good; git tag -a good-tag -m good; git tag blob-tag HEAD:a; git notes add -m note
git push -q origin main:old main:stale; add bad; git branch bad HEAD; git tag -a bad-tag -m bad; git tag bad-light`;

// HEAD is the commit whose suite fails.
const PUSHES = [
  ['origin good', true],
  ['origin bad', false],
  ['origin HEAD', false],
  ['origin HEAD~1:main', true],
  ['origin "HEAD@{0 seconds ago}:refs/heads/spaced"', false],
  ['origin $(git rev-parse good):refs/heads/raw', true],
  ['origin good-tag', true],
  ['origin bad-tag', false],
  ['origin bad-light', false],
  ['origin blob-tag', true],
  ['--force origin bad:old', false],
  ['origin good good:again good-tag', true],
  ['origin good bad', false],
  ['origin :old', true],
  ['--prune origin "refs/heads/sta*:refs/heads/sta*"', true],
  ['origin refs/notes/commits', true],
  ['--mirror origin', false],
  ['origin main', true],
  ['--dry-run origin bad', false],
  ['. bad:main', false],
  ['../project.git bad', false],
  ['origin bad:wip/bad', true],
];

describe('a push', () => {
  describe('is judged by the ids that git sends', () => {
    let repo;
    before(() => {
      ({ repo } = gatedProject({ policy: { exempt: ['wip/**'] }, before: (clone) => script(clone, REFS) }));
      expect([repo.gate('run', 'good').code, repo.gate('run', 'bad').code]).to.eql([0, 1]);
    });

    for (const [args, isAllowed] of PUSHES) {
      it(`${isAllowed ? 'allows' : 'refuses'} git push ${args}`, () => {
        const copy = copyOf(repo);
        const remote = `../${copy.path.split('/').at(-1)}.git`;
        const before = script(
          copy,
          `cp -a ../project.git ${remote}; git remote set-url origin ${remote}; git ls-remote -q`,
        );
        const { code, stdout, stderr } = copy.sh(`git push ${args}`);
        expect([code, stdout], stderr).to.eql([isAllowed ? 0 : 1, '']);
        if (isAllowed) return;
        expect(stderr).to.include('refused the push').and.include('Next: ');
        expect(script(copy, 'git ls-remote -q')).to.equal(before);
      });
    }

    const entry = '.git/tegate/runtime/dist/lib/pre-push.cjs';
    for (const [title, damage] of [
      ['an empty entry', `: >${entry}`],
      ['a truncated entry', `head -c 200 ${entry} >half; mv half ${entry}`],
      ['a missing entry', `rm ${entry}`],
      ['an empty shim', ': >.git/tegate/runtime/hooks/gate.sh'],
      ['no runtime', 'rm -r .git/tegate/runtime'],
    ]) {
      it(`refuses with ${title}, until install mends it`, () => {
        const copy = copyOf(repo);
        const { code, stderr } = copy.sh(`${damage}; git push --dry-run origin good`);
        expect(code).to.equal(1);
        expect(stderr).to.match(/^tegate: refused.*damaged.*\nNext: npx tegate-hooks install\n/);
        script(copy, 'tegate-hooks install; git push --dry-run origin good');
      });
    }
  });

  it('waits for the commit before it, also in npm version', () => {
    const { repo } = gatedProject({
      files: {
        'package.json': {
          version: '1.0.0',
          scripts: { postversion: 'git push --follow-tags origin feature' },
        },
      },
    });
    expect(script(repo, 'add a && git push origin feature')).to.include('is ready');
    script(repo, 'npm version patch');
    expect(repo.git('ls-remote', 'origin', 'v1.0.1^{}')).to.include(repo.git('rev-parse', 'HEAD'));
  });

  for (const push_wait of [0, '1s']) {
    it(`gives up after a push_wait of ${push_wait}, and the work goes on`, async () => {
      const { repo, reviewers } = gatedProject({ policy: { push_wait } });
      reviewers.script('codex', { waitFor: join(repo.sandbox.home, 'go') });
      script(repo, 'add a');
      const { code, stderr } = repo.sh('git push origin feature');
      expect(code).to.equal(1);
      expect(stderr).to.include('has no answer yet').and.include('Next: tegate-hooks wait');
      script(repo, 'touch ~/go');
      await drained(repo);
      script(repo, 'git push origin feature');
    });
  }

  it('uses the Node that installed where PATH has none, and refuses once that is gone', () => {
    const suites = { unit: { run: 'node -e 0', runner: 'exit-code' } };
    const { repo } = gatedProject({ policy: { suites } });
    const gui = repo.sandbox.folder('gui');
    script(
      gui,
      'for name in git sh cat mkdir rm env grep setsid; do ln -s "$(command -v $name)" . || true; done',
    );
    const env = { PATH: `${repo.sandbox.bin}:${gui.path}` };
    expect(script(repo, 'add a; git push origin feature', env)).to.include('is ready');

    fs.writeFileSync(gatePath(repo, 'node-path'), '/gone/bin/node\n');
    expect(script(repo, 'add b', env)).to.include('found no Node');
    const { code, stderr } = repo.sh('git push origin feature', { env });
    expect(code).to.equal(1);
    expect(stderr).to.match(/no Node was found.\nNext: .*tegate-hooks install/);
    expect(script(repo, 'git push origin feature')).to.include('is ready');
  });
});
