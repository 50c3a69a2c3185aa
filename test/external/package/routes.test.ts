import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { onFeature, testFile } from '../../support/project.ts';
import { packedTarball, projectRoot, Sandbox } from '../../support/sandbox.ts';

const npmSetting = (key) => execFileSync('npm', ['config', 'get', key]).toString().trim();

/** Installing from git builds the package, for which npm needs this machine's way to the registry. */
const online = () => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name)),
  ),
  npm_config_offline: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_cache: npmSetting('cache'),
  npm_config_registry: npmSetting('registry'),
});

describe("the README's ways to install", () => {
  for (const [route, commands] of Object.entries({
    'a tarball, globally': () =>
      `npm install --global --prefix .. ${packedTarball()} && tegate-hooks install`,
    'a git URL, as a dependency': () =>
      `git clone -q ${projectRoot} ../source && npm install --save-dev git+file://$PWD/../source && npx tegate-hooks install`,
  })) {
    it(`${route}, lead from no configuration to a gated push`, () => {
      const sandbox = new Sandbox();
      const files = {
        'tegate.yaml': null,
        '.gitignore': 'node_modules\npackage-lock.json\n',
        'package.json': { scripts: { test: 'node --test' } },
      };
      const { repo, reviewers } = onFeature({ sandbox, files });
      repo.sh('rm ../bin/tegate-hooks');
      const installed = repo.sh(commands(), { env: online() });
      expect(installed.output).to.include('wrote tegate.yaml');
      // The gate's checkout has no way to the registry, and the tests need no dependency.
      repo.git('checkout', 'package.json');

      reviewers.script('codex', 'reject', 'accept');
      repo.commit({ 'test/b.test.js': testFile('three') });
      expect(repo.run(['git', 'push', 'origin', 'feature']).stderr).to.include('refused the push');
      repo.commit({ 'a.txt': 'mended' });
      const push = repo.run(['git', 'push', 'origin', 'feature']);
      expect(push.stderr).to.include('passed 3 of 3');
      expect(push.code).to.equal(0);
    });
  }
});
