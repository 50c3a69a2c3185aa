import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { logFile } from '../../lib/evidence/layout.ts';
import { readEvidence } from '../../lib/evidence/read-records.ts';
import { checkEngine, usableEngines } from '../../lib/review/engines/index.ts';
import { isRunning } from '../support/processes.ts';
import { until } from '../support/sandbox.ts';
import { policyWith, reviewFixture } from './fixture.ts';

const ALL = ['codex', 'claude', 'gemini'];
const reviewersOf = ({ reviews }) => reviews.map(({ reviewer }) => reviewer).sort();

function changed(options?) {
  const fixture = reviewFixture(options);
  return { ...fixture, commit: fixture.project.commit({ 'index.js': 'two\n' }) };
}

describe('produceReview', () => {
  for (const name of ALL) {
    it(`stores the verdict and usage of ${name}, and its output in the log`, async () => {
      const { review, trusted, commit, repository, reviewers, sandbox } = changed({ engines: [name] });
      const { reviews } = await review({ builders: ['human'] });
      expect(reviews[0]).to.deep.include({
        commit,
        base: trusted,
        reviewer: name,
        verdict: 'ACCEPT',
        model: `${name}-stand-in`,
        tokens: { input: 100, output: 20 },
      });
      expect(fs.readFileSync(logFile(repository, commit, 'review'), 'utf8')).to.include('stand-in accepts');
      expect((await checkEngine(name, policyWith(), sandbox.env)).ok).to.equal(true);
      reviewers.script(name, 'old');
      expect((await checkEngine(name, policyWith(), sandbox.env)).message).to.include('too old');
      expect(reviewers.calls()).to.have.length(1);
    });
  }

  const choices = [
    [['claude'], 'different-engine', ['codex']],
    [['codex'], 'different-engine', ['claude']],
    [['codex'], 'same-engine', ['claude']],
    [['codex', 'claude'], 'same-engine', ['codex']],
    [['codex', 'claude'], 'different-engine', ['claude', 'codex']],
  ];
  for (const [builders, mode, expected] of choices) {
    it(`has ${expected} review what ${builders} built, in mode ${mode}`, async () => {
      expect(reviewersOf(await changed().review({ builders, policy: { mode } }))).to.eql(expected);
    });
  }

  it('says what to do when only the builder is there, or no engine', async () => {
    const { review, reviewers } = changed({ engines: ['claude'] });
    const { reviewFailure } = await review();
    expect(reviewFailure.code).to.equal('review_no_engine');
    expect(reviewFailure.next).to.match(/install codex or gemini.*same-engine or off.*commit it.* approve /);
    reviewers.remove('claude');
    expect((await review()).reviewFailure.message).to.include('No review engine');
  });

  it('names the commit in its next step, since HEAD is another during a merge', async () => {
    const { review, reviewers } = changed();
    reviewers.script('codex', 'login');
    const { commit, next } = (await review()).reviewFailure;
    expect(next).to.equal(`codex login, then npx tegate-hooks run ${commit.slice(0, 10)}`);
  });

  it("names each engine's cause, and clears the failure once there is a verdict", async () => {
    const { review, reviewers } = changed({ engines: ALL });
    reviewers.script('codex', 'quota', 'accept');
    reviewers.script('claude', 'old');
    reviewers.script('gemini', 'fail');
    const { reviews, reviewFailure } = await review({ builders: ['human'] });
    expect(reviews).to.eql([]);
    expect(reviewFailure.message).to.match(
      /codex is out of quota.*claude is too old.*--restricted.*gemini failed.*500/,
    );
    expect((await review({ builders: ['human'] })).reviewFailure.message).to.include('codex is resting');
    expect(reviewers.calls()).to.have.length(3);
    expect(await review({ explicit: true })).to.not.have.property('reviewFailure');
  });

  it('fails over, and rests the failed engine until it is asked for', async () => {
    const { review, reviewers, project } = changed({ engines: ALL });
    reviewers.script('codex', 'fail', 'accept');
    expect((await review()).reviews[0]).to.deep.include({ reviewer: 'gemini', usable: ALL });
    project.commit();
    expect(reviewersOf(await review())).to.eql(['gemini']);
    project.commit();
    expect(reviewersOf(await review({ explicit: true }))).to.eql(['codex']);
  });

  it('asks an engine whose last reply was no verdict only when no other is left', async () => {
    const { review, reviewers, project } = changed({ engines: ALL });
    reviewers.script('codex', 'prose', 'accept');
    reviewers.script('gemini', 'accept', 'fail');
    await review();
    project.commit();
    await review();
    expect(reviewers.calls().map(({ engine }) => engine)).to.eql(['codex', 'gemini', 'gemini', 'codex']);
  });

  it('never fails over after a rejection, even a void one', async () => {
    const { review, reviewers, project } = changed({ engines: ALL });
    reviewers.script('codex', 'reject', { do: 'reject', sh: 'touch new' });
    expect((await review()).reviews[0].verdict).to.equal('CHANGES_REQUIRED');
    project.commit({ 'index.js': 'three\n' });
    expect((await review()).reviewFailure.code).to.equal('review_snapshot_changed');
    expect(reviewers.calls('gemini')).to.eql([]);
  });

  it('lets two builders stand in for an engine that is not logged in, but not for one in an outage', async () => {
    const { review, reviewers } = changed({ engines: ALL });
    const builders = ['claude', 'codex'];
    reviewers.script('gemini', 'fail', 'login');
    expect((await review({ builders })).reviews).to.eql([]);
    const { reviews } = await review({ builders, explicit: true });
    expect(reviews.map(({ usable }) => usable.join())).to.eql(['codex,claude', 'codex,claude']);
  });

  it("keeps one builder's ACCEPT while the other is down, and does not repeat it", async () => {
    const { review, reviewers } = changed();
    const options = { builders: ['claude', 'codex'], explicit: true };
    reviewers.script('claude', 'fail', 'accept');
    const first = await review(options);
    expect([reviewersOf(first), first.reviewFailure.code]).to.eql([['codex'], 'review_outage']);
    expect(reviewersOf(await review(options))).to.eql(['claude', 'codex']);
    expect(reviewers.calls('codex')).to.have.length(1);
  });

  it('kills an engine that hangs, and stores nothing when aborted', async () => {
    const { review, reviewers, repository, commit } = changed();
    reviewers.script('codex', 'hang');
    const abort = new AbortController();
    const ended = review({ signal: abort.signal }).catch((error) => error);
    await until(() => reviewers.calls().length === 1);
    abort.abort(new Error('superseded'));
    expect((await ended).message).to.equal('superseded');
    await until(() => !isRunning(reviewers.calls()[0].pid));
    expect(readEvidence(repository, commit)).to.eql({ reviews: [], unreadable: [] });
    expect((await review({ env: { TEGATE_REVIEW_TIMEOUT: '200ms' } })).reviewFailure.code).to.equal(
      'review_timeout',
    );
  });

  it('keeps local paths and environment values out of the record', async () => {
    const { review, sandbox, project } = changed();
    const env = {
      SERVICE_TOKEN: 'hunter22',
      DATABASE_URL: 'postgres://db.invalid/x',
      NODE_ENV: 'production',
    };
    const words = `$HOME/a $PWD/b ${project.path}/c $SERVICE_TOKEN $DATABASE_URL $NODE_ENV`;
    const finding = `{"severity":"minor","file":"$TEGATE_SNAPSHOT/index.js","message":"${words}"}`;
    const run = `cat <<END\n{"commit":"$TEGATE_COMMIT","verdict":"ACCEPT","summary":"${words}","findings":[${finding}]}\nEND`;
    const [record] = (await review({ env, policy: { engines: ['own'], commands: { own: { run } } } }))
      .reviews;
    expect(record.summary).to.equal('~/a b c $SERVICE_TOKEN $DATABASE_URL production');
    expect(record.findings[0].file).to.equal('index.js');
    expect(JSON.stringify(record)).to.not.include(sandbox.root);
  });

  it('starts no CLI with a model that looks like an option, or with settings that it cannot hand on', async () => {
    const { review, reviewers, sandbox } = changed();
    sandbox.folder('home').write({ '.codex/config.toml': 'model_provider = "own' });
    const { reviewFailure } = await review({
      builders: ['human'],
      policy: { models: { claude: '--tools' } },
    });
    expect(reviewFailure.message).to.match(
      /codex could not start \(~\/.codex\/config.toml is not valid.*claude could not start.*option/,
    );
    expect(reviewers.calls()).to.eql([]);
  });

  it('finds no engine through a relative entry of PATH', () => {
    const { sandbox } = reviewFixture();
    expect(usableEngines(policyWith(), sandbox.env)).to.eql(['codex', 'claude']);
    const relative = join(
      ...process
        .cwd()
        .split('/')
        .map(() => '..'),
      sandbox.bin,
    );
    expect(usableEngines(policyWith(), { PATH: relative })).to.eql([]);
  });
});

describe('a command engine', () => {
  const policy = { engines: ['own'], commands: { own: { run: './review.sh' } }, instructions: './rules.md' };
  const script = (summary, verdict = 'ACCEPT', exit = 0) =>
    `#!/bin/sh\necho '{"commit":"'$TEGATE_COMMIT'","verdict":"${verdict}","summary":"${summary} '$(grep RULE | head -1)'","findings":[]}'\nexit ${exit}\n`;
  const side = (name, ...rest) => ({ 'review.sh': script(name, ...rest), 'rules.md': `RULE-${name}\r\n` });

  it('and the instructions come from the trusted commit, or on day one from where the policy is', async () => {
    const { project, review } = reviewFixture({ files: side('trusted') });
    project.commit(side('change'));
    expect((await review({ policy })).reviews[0].summary).to.equal('trusted RULE-trusted');
    expect((await review({ policy, reviewerCommit: project.commit() })).reviews[0].summary).to.equal(
      'change RULE-change',
    );
    project.commit();
    project.write(side('working'));
    expect((await review({ policy, reviewerCommit: null })).reviews[0].summary).to.equal(
      'working RULE-working',
    );
  });

  it('may reject with any exit code, but accepts only with 0', async () => {
    const { project, review } = reviewFixture();
    const run = (verdict) =>
      review({ policy, explicit: true, reviewerCommit: project.commit(side('x', verdict, 1)) });
    expect((await run('ACCEPT')).reviewFailure.message).to.include('own exited with code 1');
    expect((await run('CHANGES_REQUIRED')).reviews[0].verdict).to.equal('CHANGES_REQUIRED');
  });

  it('is not run without its instructions, and a script that has not landed is explained', async () => {
    const { project, review } = reviewFixture();
    project.commit(side('change'));
    expect((await review({ policy })).reviewFailure.message).to.include(
      'rules.md (review.instructions) is not a file in origin/main',
    );
    const { reviewFailure } = await review({ policy: { ...policy, instructions: undefined } });
    expect(reviewFailure.message).to.match(/review\.sh.*it runs in the files of origin\/main/);
  });
});
