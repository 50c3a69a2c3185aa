import { expect } from 'chai';
import { expectGated, hookSnapshot, install } from '../../support/gated.ts';
import { GITS, projectWith, useGit } from './tools.ts';

const [older, newer] = Object.values(GITS);

describe('an older and a newer git on one repository', () => {
  for (const [name, first, second] of [
    ['older', older, newer],
    ['newer', newer, older],
  ]) {
    it(`each run the gate once, after an install with the ${name}`, () => {
      const repo = projectWith(first);
      // Without git-lfs, no hook file is left free for it.
      repo.sandbox.env.PATH = repo.sandbox.env.PATH.replace(
        /:.*/,
        (system) => `:${withoutLfs(repo, system.slice(1))}`,
      );
      const before = hookSnapshot(repo);
      install(repo);
      for (const git of [second, first, second]) {
        useGit(repo.sandbox, git);
        expectGated(repo);
        expect(repo.gate('doctor').code).to.equal(0);
      }
      repo.gate('uninstall');
      expect(hookSnapshot(repo)).to.equal(before);
    });
  }

  it('notices the older one at its first commit, also where git-lfs has hooks', () => {
    const repo = projectWith(newer);
    repo.git('lfs', 'install');
    install(repo);
    useGit(repo.sandbox, older);
    repo.commit({ 'a.txt': 'a' });
    expectGated(repo);
  });
});

function withoutLfs(repo, folder) {
  repo.sh(`cp -a '${folder}' ../system && rm -f ../system/git-lfs ../bin/git-lfs`);
  return `${repo.sandbox.root}/system`;
}
