import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { install, QUICK_POLICY } from '../support/gated.ts';
import { project, testFile } from '../support/project.ts';
import { installReviewers } from '../support/reviewers.ts';
import { Folder, Sandbox } from '../support/sandbox.ts';

const MANIFEST = { name: 'app', scripts: { test: 'node --test' } };

/** An npm project with no policy. */
function unconfigured({ engines = ['claude', 'codex'], files = {} } = {}) {
  const repo = project({ files: { 'tegate.yaml': null, 'package.json': MANIFEST, ...files } });
  installReviewers(repo.sandbox, engines);
  return repo;
}

const policyOf = (repo) => parse(repo.read('tegate.yaml'));
const installationOf = (repo) => JSON.parse(repo.read('.git/tegate/installation.json'));
const nextStep = ({ stdout }) => /Next: (.*)/.exec(stdout)[1];

/** Runs `install` on a pseudo-terminal, and types each answer once its question is there. */
function installAsPerson(repo, answers) {
  const typist = answers.map(
    (answer, asked) =>
      `until [ "$(grep -c y/N ../screen)" -gt ${asked} ]; do sleep 0.1; done; echo ${answer}`,
  );
  const script =
    process.platform === 'darwin'
      ? 'script -q /dev/null tegate-hooks install'
      : 'script -qec "tegate-hooks install" /dev/null';
  repo.sh(`: >../screen; { ${typist.join('; ')}; } | NO_COLOR=1 ${script} >../screen`);
  return repo.read('../screen');
}

describe('install', () => {
  it('says what it found, and its next step leads to a first push', () => {
    const repo = unconfigured();
    for (const branch of ['release/1.0', 'release/2.0', '3.x', 'release/notes-typo', 'feature'])
      repo.git('branch', branch);
    const result = repo.gate('install');
    expect(result.stdout)
      .to.include('unit: npm test')
      .and.include('codex reviews what claude builds: the code is sent to OpenAI')
      .and.include('claude reviews what codex builds: the code is sent to Anthropic')
      .and.not.include('\x1b');
    expect(policyOf(repo).protected).to.eql(['main', '3.x', 'release/*']);
    expect(fs.statSync(join(repo.path, '.git/tegate')).mode & 0o777).to.equal(0o700);
    expect(fs.existsSync(join(repo.path, '.git/tegate/queue'))).to.equal(false);
    expect(repo.sh(`${nextStep(result)} && git push`).output)
      .to.include('ACCEPT from codex')
      .and.include('main -> main');
  });

  for (const engines of [[], ['claude'], ['codex']]) {
    it(`offers same-engine and off, and picks neither, with [${engines}] on PATH`, () => {
      const repo = unconfigured({ engines });
      expect(repo.gate('install').stdout)
        .to.include('install --review same-engine')
        .and.include('install --review off');
      expect(policyOf(repo).review).to.equal(undefined);
    });
  }

  it('asks a person about the review, tries the suites and proposes their omissions', () => {
    const files = { 'test/b.test.js': testFile(['needs a GPU', 't.skip("no GPU")']) };
    const repo = unconfigured({ engines: ['claude'], files });
    expect(installAsPerson(repo, ['y', 'y', 'y'])).to.include('unit passed 2 of 3');
    expect(policyOf(repo).review).to.eql({ mode: 'same-engine' });
    expect(policyOf(repo).allowed_omissions[0]).to.include({
      kind: 'skipped_at_runtime',
      file: 'test/b.test.js',
    });
    repo.commit();
    repo.git('push', '--quiet');
  });

  it('does nothing that a person declines', () => {
    const repo = unconfigured({ engines: [] });
    expect(installAsPerson(repo, ['n', 'n']))
      .to.include('Next:')
      .and.not.include('passed');
    expect(policyOf(repo)).to.have.keys('protected', 'suites');
  });

  it('edits only the chosen keys of an existing policy, and says that they are not yet in force', () => {
    const text =
      '# ours\r\nsuites:\r\n    unit: {run:   make test}   # slow\r\nreview:\r\n    when: push\r\n';
    const repo = project({ files: { 'tegate.yaml': text } });
    expect(repo.gate('install').stdout).not.to.include('not yet in force');
    expect(repo.gate('install', '--review', 'off', '--builder', 'codex').stdout).to.include(
      'not yet in force',
    );
    expect(repo.read('tegate.yaml')).to.equal(
      `${text.replace('when', 'mode: off\r\n    when')}builder: codex\r\n`,
    );
  });

  it('refuses a misspelt builder, and writes no policy with it', () => {
    const repo = unconfigured();
    for (const attempt of ['without a policy', 'with one']) {
      const { code, stderr } = repo.gate('install', '--builder', 'cluade');
      expect([code, stderr.includes('claude')], attempt).to.eql([2, true]);
      expect(install(repo).read('tegate.yaml')).not.to.include('cluade');
    }
  });

  it('reports a broken policy, and leaves it as it is', () => {
    const repo = unconfigured().write({ 'tegate.yaml': 'suits: {}\n' });
    const { code, stderr } = repo.gate('install');
    expect([code, repo.read('tegate.yaml')]).to.eql([2, 'suits: {}\n']);
    expect(stderr).to.include('tegate.yaml line 1').and.include('Next: fix tegate.yaml');
  });

  it('works, twice, with no commit, remote or test command, and keeps the first HEAD', () => {
    const repo = new Sandbox().repository('empty', '--initial-branch=mainline');
    expect(repo.gate('install').stdout).to.include('No test command was found');
    repo.commit();
    repo.git('checkout', '--quiet', '-b', 'feature');
    expect(installationOf(install(repo))).to.include({ firstHead: null, defaultBranch: 'mainline' });
    repo.write({ '.git/tegate/installation.json': '{' });
    expect(installationOf(install(repo))).to.include({ firstHead: null, defaultBranch: 'mainline' });
  });

  it('trusts the only remote, whatever its name', () => {
    const repo = unconfigured();
    repo.git('remote', 'rename', 'origin', 'github');
    install(repo);
    expect([policyOf(repo).remotes, installationOf(repo).remotes]).to.eql([['github'], ['github']]);
    expect(repo.gate('check').code).to.equal(0);
  });

  it('writes no second policy on a branch that lacks it', () => {
    const repo = project();
    repo.git('checkout', '--quiet', '-b', 'old');
    repo.commit({ 'tegate.yaml': null });
    expect(install(repo).git('status', '--porcelain')).to.equal('');
  });

  it('needs a worktree', () => {
    const repo = project();
    for (const path of [`${repo.path}.git`, repo.sandbox.home]) {
      const { code, stderr } = new Folder(repo.sandbox, path).gate('install');
      expect([code, stderr.split('\n').length], stderr).to.eql([2, 3]);
    }
  });
});

describe('install, for a team', () => {
  it("adds to husky's files, and uninstall takes that out again", () => {
    const manifest = '{\n\t"scripts": {\n\t\t"prepare": "husky"\n\t},\n\t"files": ["a", "b"]\n}\n';
    const repo = project({ files: { 'package.json': manifest, '.husky/pre-push': 'exec npm test\n' } });
    expect(install(repo).gate('install').stdout).to.include('depends on tegate-hooks and husky');
    expect(repo.read('package.json')).to.equal(
      manifest.replace('husky', 'husky && (tegate-hooks install --prepare || exit 0)'),
    );
    expect(repo.read('.husky/pre-push')).to.match(/^# tegate-hooks.*\nexec npm test\n$/s);
    repo.gate('uninstall');
    expect(repo.git('status', '--porcelain')).to.equal('');
  });

  it('with --husky needs only a package.json', () => {
    const repo = project();
    expect(repo.gate('install', '--husky').code).to.equal(2);
    repo.commit({ 'package.json': { name: 'app' } });
    expect(install(repo, '--husky').git('status', '--porcelain')).to.equal('M package.json\n?? .husky/');
    repo.gate('uninstall');
    expect(repo.git('status', '--porcelain')).to.equal('');
  });

  it("with --prepare does nothing in CI, in the gate's checkout or outside a repository", () => {
    const repo = project({ policy: QUICK_POLICY });
    const prepare = (env = {}, folder = repo) =>
      folder.sh('tegate-hooks install --prepare; echo $?', { env }).output;
    expect([
      prepare({ CI: 'true' }),
      prepare({ TEGATE_RUN: '1' }),
      prepare({}, repo.sandbox.folder('plain')),
    ]).to.eql(['0\n', '0\n', '0\n']);
    expect(fs.existsSync(join(repo.path, '.git/tegate'))).to.equal(false);
    expect(prepare()).to.include('installed the hooks');
    expect(prepare()).to.equal('0\n');
  });
});
