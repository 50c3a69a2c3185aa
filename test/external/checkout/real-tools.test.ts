import fs from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { changedTrackedFiles } from '../../../lib/suites/checkout/index.ts';
import { firstRun } from '../../install/first-run.ts';
import { checkOut, ready } from '../../suites/checkout/support.ts';
import { Sandbox } from '../../support/sandbox.ts';

const tools = process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools');
const CLASSIC = 'checkout/classic/node_modules';

function projectWith(...folders) {
  const sandbox = new Sandbox();
  sandbox.env.PATH = [...folders.map((folder) => join(tools, folder)), sandbox.env.PATH].join(delimiter);
  return sandbox.repository(`it's here`);
}

const mustRun = (folder, command) => {
  const { code, output } = folder.sh(command);
  expect(code, output).to.equal(0);
};

describe('LFS files', () => {
  it("are real without a server, and the user's store is left alone", async () => {
    const user = projectWith('checkout/conda/bin');
    mustRun(user, 'git lfs install --local && git lfs track "*.bin"');
    user.commit({ 'data.bin': 'one' });
    expect(user.git('cat-file', 'blob', 'HEAD:data.bin')).to.include('oid sha256:');
    expect((await ready(user)).folder.read('data.bin')).to.equal('one');
    user.commit({ 'data.bin': 'two' });
    const store = user.sh('find .git/lfs | sort').stdout;
    const { folder, dir } = await ready(user);
    expect(folder.read('data.bin')).to.equal('two');
    expect(await changedTrackedFiles(dir)).to.deep.equal([]);
    expect(folder.git('status', '--porcelain')).to.equal('');
    folder.write({ 'data.bin': 'changed' });
    expect(await changedTrackedFiles(dir)).to.deep.equal(['data.bin']);
    expect(user.sh('find .git/lfs | sort').stdout).to.equal(store);

    user.commit({ 'data.bin': 'lost' });
    fs.rmSync(join(user.path, '.git/lfs'), { recursive: true });
    expect((await checkOut(user)).problem).to.include({ code: 'checkout_failed', outcome: 'no_answer' });
  });
});

describe('workspaces and file: dependencies', () => {
  const managers = {
    pnpm: [`${CLASSIC}/.bin`, 'workspace:*', { 'pnpm-workspace.yaml': { packages: ['packages/*'] } }],
    'yarn classic': [`${CLASSIC}/.bin`, '1.0.0', {}],
    'yarn berry': [
      'checkout/berry/node_modules/.bin',
      'workspace:*',
      { '.yarnrc.yml': 'enableTelemetry: false\n' },
    ],
  };
  for (const [name, [bin, range, files]] of Object.entries(managers)) {
    it(`resolve to the committed code under ${name}`, async () => {
      const user = projectWith(bin);
      const [program] = name.split(' ');
      const scripts = { test: 'node main.js' };
      user.write({
        ...files,
        '.gitignore': 'node_modules\n.yarn\n.pnp.*\nbuilt.js\n',
        'package.json': {
          private: true,
          workspaces: ['packages/*'],
          dependencies: { lib: range, local: 'file:./local' },
          scripts,
        },
        'main.js': 'console.log("got", require("lib"), require("local"))',
        'packages/lib/package.json': {
          name: 'lib',
          version: '1.0.0',
          main: 'built.js',
          scripts: { postinstall: 'cp source.js built.js' },
        },
        'packages/lib/source.js': 'module.exports = 1',
        'local/package.json': { name: 'local', version: '1.0.0' },
        'local/index.js': 'module.exports = 1',
      });
      const commit = (changes) => {
        mustRun(user.write(changes), `${program} install`);
        user.commit();
        user.write({ 'packages/lib/built.js': 'module.exports = "uncommitted"' });
      };
      const result = async () => {
        const { folder, steps } = await ready(user);
        return [
          /got (.*)/.exec(folder.sh(`${program} test`).output)?.[1],
          steps.join().includes(' install '),
        ];
      };
      commit({});
      expect(await result()).to.deep.equal(['1 1', true]);
      commit({ 'packages/lib/source.js': 'module.exports = 2' });
      expect(await result()).to.deep.equal(['2 1', false]);
      commit({ 'local/index.js': 'module.exports = 2' });
      expect(await result()).to.deep.equal(['2 2', true]);
    });
  }
});

describe('a Cargo project', () => {
  it('keeps its compiled dependencies, and nothing of its own', async () => {
    const user = projectWith('native-runners/rust/bin');
    user.sandbox.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
    const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
    const dependency = user.sandbox.repository('dependency');
    dependency.commit({ 'Cargo.toml': crate('dependency'), 'src/lib.rs': '' });
    const main = (text) => ({ 'src/main.rs': `fn main() { print!("${text}") }` });
    const manifest = `${crate('app')}[dependencies]\ndependency = { git = "file://${dependency.path}" }\n`;
    user.commit({ 'Cargo.toml': manifest, 'src/bin/old.rs': 'fn main() {}', ...main('one') });
    await ready(user, { build: 'cargo build' });
    user.commit({ 'src/bin/old.rs': null, ...main('two') });
    const { folder } = await ready(user);
    const { stdout, stderr } = folder.sh('touch -t 200001010000 src/main.rs && cargo run');
    expect(stdout).to.equal('two');
    expect(stderr).to.include('Compiling app').and.not.include('Compiling dependency');
    expect(fs.existsSync(join(folder.path, 'target/debug/old'))).to.equal(false);
  });
});

describe('the starter policy, as it is', () => {
  const passed = async (user) =>
    (await firstRun(user)).map(({ counts, problems }) => [counts.passed, ...problems]);

  it('counts ava and tape', async () => {
    const user = projectWith(`${CLASSIC}/.bin`);
    const from = (name) =>
      `require(${JSON.stringify(join(tools, CLASSIC, name, name === 'ava' ? 'entrypoints/main.cjs' : ''))})`;
    user.commit({
      'a/package.json': { scripts: { test: 'ava --watch && echo linted' } },
      'a/test.js': `const test = ${from('ava')}; test('one', (t) => t.pass()); test('two', (t) => t.pass());`,
      'b/package.json': { scripts: { test: 'tape test.js | tap-spec' } },
      'b/test.js': `${from('tape')}('one', (t) => { t.pass(); t.end(); });`,
    });
    expect(await passed(user)).to.deep.equal([[2], [1]]);
  });

  it('runs Python and nested Go modules without a network', async () => {
    const user = projectWith('native-runners/pytest/bin', 'native-runners/go/bin');
    const module = (folder) => ({
      [`${folder}/go.mod`]: `module example.invalid/${folder}\ngo 1.21\n`,
      [`${folder}/a_test.go`]: 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
    });
    user.commit({
      'pyproject.toml': '[project]\nname = "app"\nversion = "1"\n',
      'src/app/__init__.py': 'VALUE = 1\n',
      'tests/test_app.py': 'import app\ndef test_value():\n    assert app.VALUE == 1\n',
      ...module('api'),
      ...module('api/tools'),
    });
    user.sandbox.env.CGO_ENABLED = '0';
    expect(await passed(user)).to.deep.equal([[1], [1], [1]]);
  });

  it('gives a uv project an environment inside the checkout', async () => {
    const user = projectWith('checkout/conda/bin', 'native-runners/pytest/bin');
    user.sandbox.env.UV_OFFLINE = '1';
    user.write({
      '.gitignore': '.venv\n',
      'pyproject.toml':
        '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n[dependency-groups]\ntests = []\n',
      'test_app.py':
        'import os, sys, unittest\nclass App(unittest.TestCase):\n    def test_venv(self):\n        assert sys.prefix == os.path.abspath(".venv")\n',
    });
    mustRun(user, 'uv lock');
    user.commit();
    const [receipt] = await firstRun(user);
    expect(receipt).to.deep.include({ evidence: 'exit-code', exitCode: 0, problems: [] });
  });
});
