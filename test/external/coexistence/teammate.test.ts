import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectGated, install } from '../../support/gated.ts';
import { Folder, packedTarball } from '../../support/sandbox.ts';
import { GITS, npmPackage, projectWith } from './tools.ts';

for (const [gitName, git] of Object.entries(GITS)) {
  describe(`a teammate's git clone && npm install, with ${gitName}`, () => {
    for (const [how, scripts, flags] of [
      ['in a project that uses husky', { prepare: 'husky' }, []],
      ['after install --husky', {}, ['--husky']],
    ]) {
      it(`is gated ${how}`, () => {
        const devDependencies = {
          husky: `file:${npmPackage('husky')}`,
          'tegate-hooks': `file:${packedTarball()}`,
        };
        const files = {
          'package.json': { scripts, devDependencies },
          '.gitignore': 'node_modules\n',
          '.npmrc': 'install-links=true\n',
        };
        const repo = install(projectWith(git, files), ...flags);
        repo.commit();
        repo.git('push', '--quiet');
        for (const name of ['tegate-hooks', 'husky']) fs.rmSync(join(repo.sandbox.bin, name));

        const cloneAndInstall = (name, env = {}) => {
          const { code, output } = repo.sh(
            `git clone -q ../project.git ../${name} && cd ../${name} && npm install`,
            { env },
          );
          expect(code, output).to.equal(0);
          return new Folder(repo.sandbox, join(repo.sandbox.root, name));
        };
        expect(fs.existsSync(join(cloneAndInstall('ci', { CI: 'true' }).path, '.git/tegate'))).to.equal(
          false,
        );
        const teammate = cloneAndInstall('teammate');
        expectGated(teammate);
        teammate.sh('npm install');
        teammate.git('worktree', 'add', '--quiet', '--detach', '../linked');
        expectGated(new Folder(repo.sandbox, join(repo.sandbox.root, 'linked')));

        // husky's own hook refuses once the gate is gone.
        teammate.sh('npx tegate-hooks uninstall && git checkout .');
        expect(teammate.sh('git push origin main:other').output).to.include('the gate is not set up');
      });
    }
  });
}
