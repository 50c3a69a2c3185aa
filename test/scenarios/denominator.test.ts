import { expect } from 'chai';
import { parse } from 'yaml';
import { codesOf, land, onFeature, testFile } from '../support/project.ts';
import { Sandbox } from '../support/sandbox.ts';

const SKIP = `${testFile('runs')}test.skip('later', () => {});\n`;
const TABLE = `${testFile('fixed')}for (const row of require('../rows.json')) test(row, () => {});\n`;
const exitCode = (run) => ({ run, runner: 'exit-code' });

/** Reviews are off, and each run of the default suite notes its commit. */
function start({ policy = {}, files = {} } = {}) {
  const sandbox = new Sandbox();
  const suites = { unit: { run: `git rev-parse HEAD >> ${sandbox.root}/runs && node --test` } };
  const { repo } = onFeature({ sandbox, files, policy: { suites, review: { mode: 'off' }, ...policy } });
  const runs = () => repo.read('../runs').trim().split('\n');
  const packet = () => repo.gateJson('show').json;
  const omissions = () =>
    packet().omissions.map(({ kind, test, file, approved }) => `${kind} ${test ?? file} ${approved}`);
  return { repo, runs, packet, omissions };
}

describe('omissions', () => {
  it('inherit a skip from the trusted base, which runs once', () => {
    const { repo, runs, omissions } = start({ files: { 'test/b.test.js': SKIP } });
    const commits = ['a', 'b'].map((text) => {
      const commit = repo.commit({ a: text });
      expect(repo.gate('run').code).to.equal(0);
      return commit;
    });
    expect(omissions()).to.eql(['skipped later true']);
    expect(runs()).to.eql([commits[0], repo.git('rev-parse', 'main'), commits[1]]);
  });

  it('keep a new skip open through follow-ups, until one approval settles it with no rerun', () => {
    const { repo, runs } = start();
    repo.commit({ 'test/b.test.js': SKIP });
    repo.gate('run');
    repo.commit({ a: 'a' });
    expect(codesOf(repo.gateJson('run'))).to.eql(['omissions_open']);
    const before = runs();
    expect(repo.gate('approve', '--reason', 'why').code).to.equal(2);
    expect(repo.gateAsPerson(['approve', '--reason', 'why']).output).to.include('later');
    expect([repo.gate('check').code, runs()]).to.eql([0, before]);
  });

  it('are saved for the team, with the edit in force at once', () => {
    const { repo, packet } = start();
    repo.commit({ 'test/[b].test.js': testFile(['ldap', 't.skip()']) });
    repo.gate('run');
    repo.gateAsPerson(['approve', '--reason', 'no server: #1', '--save']);
    const [entry] = parse(repo.read('tegate.yaml')).allowed_omissions;
    expect(entry).to.include({ suite: 'unit', kind: 'skipped_at_runtime', reason: 'no server: #1' });
    repo.commit();
    expect(repo.gate('run').code).to.equal(0);
    expect(packet().omissions[0].approved_by).to.match(/^policy/);
  });

  it('never include a failure', () => {
    const { repo } = start();
    repo.commit({ 'test/b.test.js': `${SKIP}test('fails', () => { throw new Error(); });` });
    repo.gate('run');
    expect(repo.gateAsPerson(['approve', '--reason', 'why']).output).to.include('never be approved');
    expect(repo.gate('check').code).to.equal(1);
  });

  it('block tests that vanish from an untouched file, in follow-ups too, and list those removed in the diff', () => {
    const { repo, packet, omissions } = start({
      files: { 'test/b.test.js': TABLE, 'rows.json': ['x', 'y'] },
    });
    repo.commit({ 'rows.json': ['x'], 'test/a.test.js': testFile('one') });
    expect(repo.gate('run').code).to.equal(1);
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(1);
    expect(omissions()).to.eql(['vanished y false']);
    expect(packet().test_execution_receipt[0].removed_tests).to.eql([
      { file: 'test/a.test.js', test: 'two' },
    ]);
  });

  it('take a compiled test file for its source', () => {
    const policy = {
      build: 'mkdir out && cp src/*.js out',
      suites: { unit: { run: 'node --test out/*.test.js' } },
    };
    const files = {
      'test/a.test.js': null,
      'src/a.test.js': testFile('one', 'two'),
      'src/b.test.js': TABLE,
      'rows.json': ['x'],
    };
    const { repo, omissions } = start({ policy, files });
    repo.commit({ 'src/a.test.js': testFile('one'), 'rows.json': [] });
    repo.gate('run');
    expect(omissions()).to.eql(['vanished x false']);
  });

  it('use an older run as the baseline, and run the base only to settle a difference', () => {
    const { repo, runs } = start({ files: { 'test/b.test.js': TABLE, 'rows.json': ['x', 'y'] } });
    repo.commit({ a: 'a' });
    repo.gate('run');
    land(repo, repo.commit({ a: 'b' }));
    const quiet = repo.commit({ a: 'c' });
    expect([repo.gate('run').code, runs().slice(2)]).to.eql([0, [quiet]]);

    const base = repo.commit({ 'rows.json': [] });
    land(repo);
    const head = repo.commit({ a: 'd' });
    expect([repo.gate('run').code, runs().slice(3)]).to.eql([0, [head, base]]);
  });

  it('inherit from a base whose command fails only after its tests', () => {
    const policy = { suites: { unit: { run: 'node --test && test ! -e lint' } } };
    const { repo } = start({ policy, files: { 'test/b.test.js': SKIP, lint: '' } });
    repo.commit({ lint: null });
    expect(repo.gate('run').code).to.equal(0);
  });

  it('name unloaded files by convention where the files globs match nothing', () => {
    const policy = { suites: { unit: { run: 'node --test test/a.test.js', files: ['tests/**'] } } };
    const { repo, omissions } = start({ policy });
    repo.commit({ 'test/b.test.js': testFile('unseen') });
    repo.gate('run');
    expect(omissions()).to.eql(['file_not_loaded test/b.test.js false']);
  });

  it('label a base that cannot run', () => {
    const { repo } = start({ files: { 'test/a.test.js': 'syntax error' } });
    repo.commit({ 'test/a.test.js': testFile('one') });
    expect(repo.gate('run').stdout).to.include('is ready').and.include('no baseline');
  });

  it('are made up for by another suite, test by test', () => {
    const only = (name) => ({ run: `node --test --test-name-pattern=${name}` });
    const files = { 'test/a.test.js': testFile('one', 'two', 'three') };
    const { repo, omissions } = start({ policy: { suites: { a: only('one'), b: only('two') } }, files });
    repo.commit({ a: 'a' });
    expect(repo.gate('run').code).to.equal(1);
    const expected = ['two true', 'three false', 'one true', 'three false'];
    expect(omissions()).to.eql(expected.map((rest) => `deselected ${rest}`));
  });
});

describe('the expected surface', () => {
  it('finds a required case in whichever suite has it, and says when none does', () => {
    const suites = { lint: exitCode('true'), unit: { run: 'node --test' } };
    const { repo } = start({ policy: { suites, rules: [{ paths: ['a'], required_suites: ['lint'] }] } });
    repo.commit({ a: 'a' }, { message: 'Change\n\nRequires-Test: two' });
    expect(repo.gate('run').stdout).to.include('is ready').and.include('unit passed 2');
    repo.commit({ a: 'b' }, { message: 'Change\n\nRequires-Test: three' });
    expect(repo.gate('run').stdout).to.include('is blocked').and.include('three was not found');
  });

  for (const [kind, root] of Object.entries({
    npm: { 'package.json': { workspaces: ['packages/*'] } },
    pnpm: { 'pnpm-workspace.yaml': { packages: ['packages/*'] } },
  })) {
    it(`runs the suites of ${kind} workspace dependents and owners, and no others`, () => {
      const files = {
        ...root,
        CODEOWNERS: '\ufeff/packages/app/ @web\r\n',
        'packages/core/package.json': { name: 'core' },
        'packages/ui/package.json': { name: 'ui', dependencies: { core: '*' } },
        'packages/app/package.json': { name: 'app', devDependencies: { ui: 'workspace:*' } },
        'packages/lone/package.json': { name: 'lone' },
      };
      const suites = {
        core: exitCode('true'),
        ui: exitCode('true'),
        app: exitCode('true'),
        lone: exitCode('false'),
      };
      const rules = ['core', 'ui', 'lone'].map((name) => ({
        paths: [`packages/${name}/**`],
        required_suites: [name],
      }));
      const { repo, packet } = start({
        files,
        policy: { suites, rules: [...rules, { owners: ['@web'], required_suites: ['app'] }] },
      });
      repo.commit({ 'packages/core/a b\n.js': '' });
      expect(repo.gate('run').code).to.equal(0);
      const { required_suites, allowed_omissions } = packet().expected_test_surface;
      expect(required_suites).to.eql(['core', 'ui', 'app']);
      expect(allowed_omissions[0].suite).to.equal('lone');
      expect(allowed_omissions[0].rule).to.include('packages/core/**');
    });
  }
});

describe('a run', () => {
  for (const [title, policy, code, reason] of [
    [
      'that changes a tracked file is void',
      { suites: { unit: exitCode('echo >> tegate.yaml') } },
      3,
      'run_void',
    ],
    ['after a failed setup is no answer', { setup: 'false' }, 3, 'setup_failed'],
    ['after a failed build blames the change', { build: 'false' }, 1, 'build_failed'],
  ]) {
    it(title, () => {
      const { repo } = start({ policy });
      repo.commit({ a: 'a' });
      const result = repo.gateJson('run');
      expect([result.code, codesOf(result)]).to.eql([code, [reason]]);
    });
  }

  it("is not led into the worktree by the user's search paths", () => {
    const run =
      'test "$(tool) $(cat "$PYTHONPATH/a") $VIRTUAL_ENV" = "committed committed " && ! command -v in-venv';
    const { repo } = start({ policy: { suites: { unit: exitCode(run) } } });
    repo.commit({ 'bin/tool': '#!/bin/sh\necho committed', 'src/a': 'committed' });
    repo.write({
      'bin/tool': '#!/bin/sh',
      'src/a': '',
      'env/pyvenv.cfg': '',
      'env/bin/in-venv': '#!/bin/sh',
    });
    const variables = 'PATH=$PWD/bin:$PWD/env/bin:$PATH PYTHONPATH=$PWD/src VIRTUAL_ENV=$PWD/env';
    expect(repo.sh(`${variables} tegate-hooks run`).code).to.equal(0);
  });

  it('sees the commit alone, with CI, its base and a closed stdin', () => {
    const run =
      'test "$CI $TEGATE_BASE $(cat) $(cat a)" = "true $(git rev-parse main)  committed" && test ! -e untracked';
    const { repo } = start({ policy: { suites: { unit: exitCode(run) } } });
    repo.commit({ a: 'committed' });
    repo.write({ a: 'edited', untracked: '' });
    expect(repo.gate('run').code).to.equal(0);
  });
});
