import { expect } from 'chai';
import { suiteCases } from '../../support/suite-cases.ts';
import { AWKWARD_FOLDER, causesOf, idsOf, toolBin } from './tools.ts';

const files = { 'tests/test_a.py': 'def test_a(): pass\n', 'tests/test_b.py': 'def test_b(): pass\n' };
const a = (source) => ({ 'tests/test_a.py': `import os, subprocess, sys, pytest\n${source}\n` });
const needsSrc = { ...a('import mine\ndef test_a(): pass'), 'src/mine.py': '' };
const clean = '2/2/0/0';
const unfinished = ['tests_unfinished'];

// prettier-ignore
const everyVersion = {
  'counts a clean run and keeps its output': { folder: AWKWARD_FOLDER, counts: clean, check: (run) => {
    expect(idsOf(run)).to.deep.equal(['tests/test_a.py test_a', 'tests/test_b.py test_b']);
    expect(run.log).to.include('2 passed').and.not.include('tegate_probe');
  } },
  'tells the kinds of skip apart': { counts: '5/1/0/4', omissions: ['skipped', 'skipped_at_runtime', 'expected_failure'],
    files: a('@pytest.mark.skip\ndef test_1(): pass\n@pytest.mark.skipif(True, reason="x")\ndef test_2(): pass\n@pytest.mark.xfail\ndef test_3(): assert 0\ndef test_4(): pytest.skip("x")') },
  'blames each filter for its own work only': { run: 'pytest -m "not slow" -k "not named"', omissions: ['deselected'],
    files: { ...a('@pytest.mark.slow\ndef test_1(): pass\ndef test_named(): pass\ndef test_3(): pass'), 'conftest.py': 'def pytest_collection_modifyitems(items):\n  items[:] = [i for i in items if i.name != "test_3"]' },
    check: (run) => expect(causesOf(run)).to.have.members(['tests/test_a.py test_1 marker=not slow', 'tests/test_a.py test_named keyword=not named', 'tests/test_a.py test_3']) },
  'sees what a node id leaves behind': { run: 'pytest tests/test_a.py::test_1 tests/test_b.py', counts: '4/2/0/0', omissions: ['deselected'],
    files: a('def test_1(): pass\ndef test_2(): pass\nclass TestC:\n  def test_3(): pass') },
  'sees a class that pytest passes over': { counts: '2/1/0/0', omissions: ['deselected'],
    files: a('class TestC:\n  def __init__(self): pass\n  def test_1(self): pass\nclass TestData:\n  def __init__(self): pass') },
  'survives an overwritten PYTHONPATH': { run: 'PYTHONPATH=src pytest', files: needsSrc, counts: clean },
  'fails on a teardown, whatever the exit code': { run: 'pytest || true', counts: '2/1/1/0', message: /late/,
    files: a('@pytest.fixture\ndef f():\n  yield\n  raise ValueError("late")\ndef test_a(f): pass') },
};

describe('pytest 7', () => suiteCases({ files, run: 'pytest', path: [toolBin('pytest7')] }, everyVersion));

// prettier-ignore
describe('pytest', () => suiteCases({ files, run: 'pytest', path: [toolBin('pytest')] }, {
  ...everyVersion,
  'make, cd and a chain': { run: 'make test', counts: clean, files: { Makefile: 'test:\n\tcd tests && python -m pytest test_a.py && pytest test_b.py\n' } },
  'a virtual environment with its own PYTHONPATH': { run: 'PYTHONPATH=src .venv/bin/python -m pytest', files: needsSrc, counts: clean,
    prepare: (folder) => folder.run([`${toolBin('pytest')}/python`, '-m', 'venv', '--without-pip', '--system-site-packages', '.venv']) },
  'isolated mode without autoloading': { run: 'PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python -I -m pytest', counts: clean },
  "the user's own options": { env: { PYTEST_ADDOPTS: '-k test_b' }, counts: '2/1/0/0', omissions: ['deselected'] },
  'nested runs': { run: 'pytest -p pytester', counts: clean,
    files: a('def test_a(pytester):\n  pytester.makepyfile(test_inner="def test_x(): assert 0")\n  pytester.runpytest().assert_outcomes(failed=1)\n  assert subprocess.run([sys.executable, "-m", "pytest"], env={**os.environ, "PYTHONPATH": ""}).returncode == 1') },
  'xdist with groups': { run: 'pytest -n 2 --dist loadgroup', files: a('@pytest.mark.xdist_group("g")\ndef test_a(): pass'), counts: clean,
    check: (run) => expect(idsOf(run)).to.include('tests/test_a.py test_a') },
  'a worker that exits': { run: 'pytest -n 2 || true', files: a('def test_a(): os._exit(0)'), problems: ['crash', ...unfinished] },
  'a retry': { run: 'pytest --reruns 1', files: a('n = []\ndef test_a():\n  n.append(1)\n  assert len(n) > 1'), counts: clean, omissions: ['passed_on_retry'] },
  'a failing subtest': { files: a('def test_a(subtests):\n  with subtests.test(): assert 0'), counts: '2/1/1/0' },
  'exit(0) in a test': { files: a('def test_a(): os._exit(0)'), problems: ['ended_early'], message: /test_a/ },
  'pytest.exit': { files: a('def test_a(): pytest.exit("x", returncode=0)'), problems: unfinished },
  'collecting only': { run: 'pytest --collect-only', problems: unfinished },
  'setting up only': { run: 'pytest --setup-only', problems: unfinished },
  'a skipped module': { files: a('pytest.importorskip("absent")\ndef test_a(): pass'), counts: '2/1/0/1', omissions: ['skipped_at_runtime'] },
  'an import error': { files: a('import absent'), problems: ['error_outside_test', ...unfinished], message: /absent/ },
  'a path filter': { run: 'pytest tests/test_b.py', omissions: ['file_not_loaded'] },
  'helpers and fixtures': { run: 'pytest --ignore tests/fixtures', counts: clean,
    files: { 'tests/test_util.py': 'import pytest\n@pytest.fixture\ndef test_db(): pass\nclass Mixin:\n  def test_m(self): pass\n', 'tests/fixtures/test_x.py': 'def test_x(): assert 0\n' } },
}));
