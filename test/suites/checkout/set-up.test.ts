import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { changedTrackedFiles } from '../../../lib/suites/checkout/index.ts';
import { Sandbox, until } from '../../support/sandbox.ts';
import { checkOut, ready } from './support.ts';

const INSTALL = 'mkdir -p node_modules/dep';

function project(files = {}) {
  const user = new Sandbox().repository();
  user.commit({ 'package.json': {}, 'src/a.js': 'one', ...files });
  return user;
}

const logOf = ({ message }) => fs.readFileSync(message.split(' ').at(-1), 'utf8');

describe('setup', () => {
  it('runs again only when something that it depends on changes', async () => {
    const user = project({ 'setup.sh': INSTALL });
    let setup = 'sh setup.sh';
    const changes = [
      ['nothing yet', 1, () => {}],
      ['a source file', 0, () => user.commit({ 'src/a.js': 'two' })],
      ['a manifest', 1, () => user.commit({ 'package.json': { name: 'x' } })],
      ['a lockfile', 1, () => user.commit({ 'sub/yarn.lock': '' })],
      ['its script', 1, () => user.commit({ 'setup.sh': `${INSTALL}\n` })],
      ['the command', 1, () => (setup = 'sh ./setup.sh')],
      ['Node', 1, () => user.sandbox.standIn('node', '#!/bin/sh\necho v99\n')],
      ['a lost package', 1, (folder) => folder.sh('rm -r node_modules/dep')],
      ['a cache', 0, (folder) => folder.write({ 'node_modules/.cache/x': '', 'node_modules/added/x': '' })],
    ];
    let checkout;
    for (const [name, runs, change] of changes) {
      change(checkout?.folder);
      checkout = await ready(user, { setup });
      expect(checkout.steps, name).to.have.length(runs);
      expect(fs.readdirSync(join(checkout.dir, 'node_modules')), name).to.deep.equal(['dep']);
    }
    expect(fs.existsSync(join((await ready(user, { setup: false })).dir, 'node_modules'))).to.equal(false);
  });

  it('runs again when sources change that an install copies or compiles', async () => {
    const python = { 'test_a.py': 'def test(): pass' };
    const workspace = {
      'package.json': { workspaces: ['src'], dependencies: { a: '*' } },
      'src/package.json': { name: 'a' },
    };
    const cases = [
      [{ ...python, 'requirements.txt': '-e ./src' }, 0],
      [{ ...python, 'requirements.txt': './src[extra]' }, 1],
      [{ ...python, 'pyproject.toml': '[tool.uv.sources]\na = {path = "src"}' }, 1],
      [{ ...python, 'setup.py': 'setup(ext_modules=[])' }, 1],
      [workspace, 0],
      [{ ...workspace, '.npmrc': 'inject-workspace-packages=true' }, 1],
    ];
    for (const [files, runs] of cases) {
      const user = project(files);
      await ready(user, { setup: INSTALL });
      user.commit({ 'src/a.c': '' });
      expect((await ready(user, { setup: INSTALL })).steps, JSON.stringify(files)).to.have.length(runs);
    }
  });

  it('keeps its downloads as it left them', async () => {
    const user = project();
    const setup = 'mkdir "data [1]" && echo big > "data [1]/set"';
    await ready(user, { setup, build: 'touch "data [1]/out"' });
    const second = await ready(user, { setup });
    expect([second.steps, fs.readdirSync(join(second.dir, 'data [1]'))]).to.deep.equal([[], ['set']]);
    second.folder.write({ 'data [1]/set': 'spoilt' });
    expect((await ready(user, { setup })).folder.read('data [1]/set')).to.equal('big\n');
  });

  it('has its edits to tracked files undone, but for a new executable bit', async () => {
    const user = project({ 'cli.js': '' });
    for (let round = 0; round < 2; round++) {
      const { folder, dir } = await ready(user, { setup: 'echo x >> package.json && chmod +x cli.js' });
      expect(folder.read('package.json')).to.equal('{}\n');
      expect(folder.sh('test -x cli.js').code).to.equal(0);
      expect(await changedTrackedFiles(dir)).to.deep.equal([]);
    }
  });

  it('gives no answer when it fails, and is not trusted afterwards', async () => {
    const user = project();
    const setup = `test ! -e node_modules && ${INSTALL} && cat "$HOME/online"`;
    const { problem } = await checkOut(user, { setup });
    expect(problem).to.include({ code: 'setup_failed', outcome: 'no_answer' });
    expect(logOf(problem)).to.include('No such file');
    user.write({ '../home/online': '' });
    expect((await ready(user, { setup })).steps).to.have.length(1);
  });

  it('throws when aborted, and is not trusted afterwards', async () => {
    const user = project();
    const setup = `${INSTALL}; test -e "$HOME/began" || { touch "$HOME/began"; sleep 60; }`;
    const controller = new AbortController();
    const ended = checkOut(user, { setup }, { signal: controller.signal }).catch((error) => error);
    await until(() => fs.existsSync(join(user.sandbox.home, 'began')));
    controller.abort(new Error('superseded'));
    expect((await ended).message).to.equal('superseded');
    expect((await ready(user, { setup })).steps).to.have.length(1);
  });

  it('needs no package manager where there is nothing to install', async () => {
    expect((await ready(project({ 'package.json': { scripts: { prepare: 'husky' } } }))).steps).to.deep.equal(
      [],
    );
  });
});

describe('build output', () => {
  const COPY = 'mkdir -p dist && cp src/* dist';
  const dependencies = { dep: 'file:dep' };
  const builders = {
    build: [{}, { build: COPY }],
    'a prepare script': [{ 'package.json': { dependencies, scripts: { prepare: COPY } } }, {}],
    'a postinstall script alone': [{ 'package.json': { scripts: { postinstall: COPY } } }, {}],
    'a setup that builds': [{ 'build.sh': 'mkdir dist; cd src; cp * ../dist' }, { setup: 'sh build.sh' }],
    'a script that setup calls': [{ 'package.json': { scripts: { init: COPY } } }, { setup: 'npm run init' }],
    'a setup that names the sources': [{}, { setup: 'cp -R src dist' }],
  };
  for (const [name, [files, policy]] of Object.entries(builders)) {
    it(`of ${name} does not reach the next commit`, async () => {
      const user = project({ 'src/old.js': '', 'dep/package.json': { name: 'dep' }, ...files });
      await ready(user, policy);
      user.commit({ 'src/a.js': 'two', 'src/old.js': null });
      const { folder, steps } = await ready(user, policy);
      expect(folder.sh('ls dist; cat dist/a.js').stdout).to.equal('a.js\ntwo');
      expect(steps.join()).not.to.include('npm install');
    });
  }

  it('of an npm workspace is the committed one', async () => {
    const user = project({
      'package.json': { workspaces: ['packages/*'] },
      'packages/lib/package.json': { name: 'lib', main: 'dist/a.js', scripts: { prepare: COPY } },
      'packages/lib/src/a.js': 'console.log(1)',
    });
    await ready(user);
    user.commit({ 'packages/lib/src/a.js': 'console.log(2)' });
    user.write({ 'packages/lib/src/a.js': 'console.log(3)' });
    const { folder, steps } = await ready(user);
    expect(steps).to.deep.equal(['setup: (cd ./packages/lib && npm run prepare)']);
    expect(folder.sh(`node -e 'require("lib")'`).output).to.equal('2\n');
  });

  it('blames the change when the build fails, but not when its program is missing', async () => {
    const user = project();
    const { problem } = await checkOut(user, { build: 'echo type error; exit 2' });
    expect(problem).to.include({ code: 'build_failed', outcome: 'bad' });
    expect(logOf(problem)).to.include('\ntype error');
    expect((await checkOut(user, { build: 'no-such-program' })).problem.outcome).to.equal('no_answer');
  });
});
