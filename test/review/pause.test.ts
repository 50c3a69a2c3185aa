import { expect } from 'chai';
import { pauseReason, resumeReviews } from '../../lib/review/pause.ts';
import { todaysSpend } from '../../lib/review/spend.ts';
import { policyWith, reviewFixture } from './fixture.ts';

function rounds() {
  const fixture = reviewFixture();
  let count = 0;
  const round = async (options = {}) => {
    const head = fixture.project.commit({ 'index.js': `${count++}\n` });
    const { reviews, reviewFailure } = await fixture.review({ head, ...options });
    return reviews[0]?.verdict ?? reviewFailure.code;
  };
  return { ...fixture, round };
}

describe('pauses', () => {
  it('come after five rejections in a row on a branch, until a person resumes', async () => {
    const { round, reviewers, repository } = rounds();
    reviewers.script('codex', 'reject', 'accept', 'reject');
    for (let count = 0; count < 7; count++) expect(await round()).to.not.equal('review_paused');
    expect(await round({ explicit: true })).to.equal('review_paused');
    expect(pauseReason(repository, policyWith(), 'feature')).to.include('5 rejections in a row on feature');
    expect(pauseReason(repository, policyWith(), 'other')).to.equal(null);
    resumeReviews(repository, 'feature');
    expect(await round()).to.equal('CHANGES_REQUIRED');
  });

  it('come at the daily limit, which overlapping reviews cannot pass and an outage does not use up', async () => {
    const { round, reviewers, repository } = rounds();
    const options = { policy: { daily_limit: 2 }, builders: ['codex'], explicit: true };
    reviewers.script('claude', 'fail', 'accept');
    expect(await round(options)).to.equal('review_outage');
    expect(await Promise.all([round(options), round(options), round(options)])).to.have.members([
      'ACCEPT',
      'ACCEPT',
      'review_paused',
    ]);
    resumeReviews(repository, null);
    expect(await round(options)).to.equal('ACCEPT');
    expect(todaysSpend(repository)).to.eql({ reviews: 3, tokens: 360, costUsd: 0.03 });
  });

  it('allow one review at a time under a limit of 0', async () => {
    const { round, repository } = rounds();
    const options = { policy: { daily_limit: 0 } };
    expect(await round(options)).to.equal('review_paused');
    resumeReviews(repository, 'feature');
    expect([await round(options), await round(options)]).to.eql(['ACCEPT', 'review_paused']);
  });
});
