import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { codesOf, land, onFeature, testFile } from '../support/project.ts';
import { installReviewers } from '../support/reviewers.ts';
import { Sandbox } from '../support/sandbox.ts';

describe('check, run, wait and show', () => {
  it('go from no answer to ready, with the denominator', () => {
    const { repo, reviewers } = onFeature();
    const commit = repo.commit({ 'test/b.test.js': testFile('three') });
    const before = repo.gateJson('check');
    expect([before.code, codesOf(before)]).to.eql([3, ['tests_missing', 'review_missing']]);
    expect(reviewers.calls()).to.eql([]);

    const run = repo.gate('run');
    expect(run.stdout)
      .to.include('unit passed 3 of 3 selected (3 discovered)')
      .and.include('ACCEPT from codex');
    expect(run.code).to.equal(0);
    expect(repo.gateJson('check').json).to.deep.include({ commit, decision: 'allow', reasons: [] });

    const packet = repo.gateJson('show').json;
    expect(parse(repo.gate('show', '--format', 'yaml').stdout)).to.eql(packet);
    expect(packet.test_execution_receipt[0]).to.include({
      passed: 3,
      selection_digest: packet.test_selection[0].selection_digest,
    });
    expect(packet.test_evidence_gate.decision).to.equal('ready_for_review');
    expect(packet.review).to.deep.include({
      head: commit,
      base: repo.git('rev-parse', 'main'),
      builders: ['claude'],
      reviewer: 'codex',
    });
    expect(repo.gate('show', '--log').stdout).to.include('three');
  });

  it('name a failing test, and give a new commit no credit for the old one', () => {
    const { repo } = onFeature();
    repo.commit({ 'a.txt': 'a' });
    expect(repo.gate('wait').code).to.equal(0);
    repo.commit({ 'test/b.test.js': testFile(['adds up', 'throw new Error("2 is not 3")']) });
    expect(repo.gate('check').code).to.equal(3);
    const { code, stdout } = repo.gate('wait');
    expect(stdout).to.include('adds up').and.include('2 is not 3').and.include('log: ');
    expect(code).to.equal(1);
  });

  it('keep a rejection through an empty amend, until a person withdraws it', () => {
    const { repo, reviewers } = onFeature();
    reviewers.script('codex', 'reject', 'accept');
    repo.commit({ 'a.txt': 'a' });
    expect(codesOf(repo.gateJson('run'))).to.eql(['review_rejected']);
    repo.git('commit', '--amend', '-m', 'Other words');
    expect(codesOf(repo.gateJson('run'))).to.eql(['review_rejected']);
    expect(repo.gate('run', '--again').code).to.equal(2);
    expect(reviewers.calls()).to.have.length(1);
    expect(repo.gateAsPerson(['run', '--again']).code).to.equal(0);
  });

  it('retry an outage only in run, and exit with one half under --only', () => {
    const { repo, reviewers } = onFeature();
    reviewers.script('codex', 'fail', 'accept');
    repo.commit({ 'a.txt': 'a' });
    expect(repo.gate('run', '--only', 'tests').code).to.equal(0);
    expect([repo.gate('wait').code, repo.gate('wait').code, reviewers.calls().length]).to.eql([3, 3, 1]);
    expect(repo.gate('run', '--only', 'review').code).to.equal(0);
  });

  it('try again unasked where no engine had been asked', () => {
    const { repo, reviewers } = onFeature();
    reviewers.remove('codex');
    repo.commit({ 'a.txt': 'a' });
    expect(codesOf(repo.gateJson('wait'))).to.eql(['review_no_engine']);
    installReviewers(repo.sandbox);
    expect(repo.gate('wait').code).to.equal(0);
  });

  it('never allow on a damaged or copied record, and recover with run', () => {
    const { repo } = onFeature();
    const first = repo.commit({ 'a.txt': 'a' });
    repo.gate('run');
    const records = join(repo.path, '.git/tegate/records');
    fs.truncateSync(join(records, first, 'tests.json'), 40);
    expect(codesOf(repo.gateJson('check'))).to.eql(['record_unreadable']);
    expect(repo.gate('run').code).to.equal(0);

    const second = repo.commit();
    fs.cpSync(join(records, first), join(records, second), { recursive: true });
    expect(repo.gate('check').code).to.equal(3);
    expect(repo.gate('run').code).to.equal(0);
  });

  it('let only a person waive, and show the waiver', () => {
    const { repo } = onFeature();
    repo.commit({ 'a.txt': 'a' });
    const args = ['waive', '--reason', 'hot fix'];
    expect(repo.gate(...args).code).to.equal(2);
    expect(repo.gateAsPerson(args, { env: { CLAUDECODE: '1' } }).code).to.equal(2);
    expect(repo.gateAsPerson(args, { answer: '\n' }).code).to.equal(1);
    expect(repo.gate('check').code).to.equal(3);
    expect(repo.gateJson('show').json.reasons[0].next).to.match(/^tegate-hooks run/);
    repo.gate('run', '--only', 'tests');
    expect(repo.gateAsPerson(args).code).to.equal(0);
    expect(repo.gate('run', '--again').stdout).to.include('passed 2 of 2');
    expect(repo.gate('check').stdout).to.include('waived by Test: hot fix');
    repo.commit({ 'a.txt': 'b' });
    expect(repo.gate('check').code).to.equal(3);
    land(repo, 'HEAD~');
    expect(repo.gate('show', 'HEAD~').stdout).to.include('trusted').and.include('waived by Test: hot fix');
  });

  it('answer bad input with one message, a next step and exit code 2', () => {
    const { repo } = onFeature();
    const outside = repo.sandbox.folder('outside');
    const unborn = repo.sandbox.repository('unborn');
    repo.commit({ 'tegate.yaml': 'suits: {}\n' });
    for (const [folder, args, message] of [
      [repo, ['check', 'nowhere'], '"nowhere" is not a commit'],
      [repo, ['check', '--', '--all'], '"--all" is not a commit'],
      [repo, ['chekc'], 'Did you mean check?'],
      [repo, ['wait', '--timeout', 'soon'], 'not a duration'],
      [repo, ['show', '--log', '--json'], '--log does not go with --json'],
      [repo, ['waive'], '--reason'],
      [repo, ['run'], 'line 1: unknown key "suits". Did you mean "suites"?'],
      [outside, ['check'], 'No usable git repository'],
      [unborn, ['check'], 'no commits yet'],
    ]) {
      const { code, output } = folder.gate(...args);
      expect(output)
        .to.include(message)
        .and.include('Next: ')
        .and.not.match(/^\s+at /m);
      expect(code).to.equal(2);
    }
  });
});

describe('status', () => {
  it('gives each branch and worktree one line, and the reviews of today', () => {
    const { repo, reviewers } = onFeature();
    reviewers.script('codex', 'accept', 'reject');
    repo.commit({ 'a.txt': 'a' });
    repo.gate('run');
    repo.git('checkout', '--quiet', '-b', 'rejected');
    repo.commit({ 'b.txt': 'b' });
    repo.gate('run');
    repo.git('checkout', '--quiet', '-b', 'untried');
    repo.commit({ 'b.txt': 'c' });
    repo.git('worktree', 'add', '--quiet', '--detach', '../side', 'feature');

    const { branches, today } = repo.gateJson('status').json;
    const states = Object.fromEntries(branches.map(({ branch, state }) => [branch, state]));
    expect(states).to.eql({
      main: 'ready',
      feature: 'ready',
      rejected: 'blocked',
      untried: 'no answer',
      null: 'ready',
    });
    expect(today.reviews).to.equal(2);
    expect(repo.gate('status').stdout).to.match(
      /^ {2}\(detached\) \[\.\.\/side\] .* ready +unit passed 2 of 2/m,
    );
  });
});

describe('demo', () => {
  it('takes a change from refusal to merge without touching the folder or HOME', () => {
    const folder = new Sandbox().folder('empty');
    const { code, stdout } = folder.gate('demo');
    expect(stdout)
      .to.include('stand-in script')
      .and.include('refused the push')
      .and.include('unit passed 3 of 3');
    expect([code, fs.readdirSync(folder.path), fs.readdirSync(folder.sandbox.home)]).to.eql([
      0,
      [],
      ['.gitconfig'],
    ]);
  });
});
