import { expect } from 'chai';
import { commitFiles, readEvidence } from '../../lib/evidence/read-records.ts';
import { withdraw } from '../../lib/evidence/write-records.ts';
import { reviewFixture } from './fixture.ts';

const policy = { reuse: true };

/** Two commits, each accepted on its own, and then rebased onto a newer trusted base. */
async function rebased(builders = ['claude']) {
  const fixture = reviewFixture();
  const { project, review, repository } = fixture;
  project.git('switch', '-c', 'feature');
  const first = project.commit({ 'a.py': 'if a:\n  b()\n  c()\n' });
  await review({ policy, builders });
  const second = project.commit({ 'b.py': 'b\n' });
  await review({ policy, builders, base: first });
  project.git('switch', 'main');
  const trusted = project.commit({ 'other.py': 'x\n' });
  project.git('rebase', 'main', 'feature');
  return {
    ...fixture,
    first,
    second,
    trusted,
    review: (options = {}) => review({ policy, builders, trusted, ...options }),
    reviewsAt: (revision) => readEvidence(repository, project.git('rev-parse', revision)).reviews,
    withdrawAt: (commit) => withdraw(repository, commit, commitFiles(repository, commit)),
    squash(files = {}) {
      project.git('reset', '--soft', 'main');
      project.commit(files);
    },
  };
}

describe('review.reuse', () => {
  it('keeps each ACCEPT of a rebased chain, labelled, and again after a squash', async () => {
    const { review, reviewsAt, reviewers, first, second, trusted, squash } = await rebased();
    await review();
    expect(reviewsAt('HEAD~')[0]).to.include({ reusedFrom: first, base: trusted, reviewer: 'codex' });
    expect(reviewsAt('HEAD')[0]).to.include({ reusedFrom: second, base: reviewsAt('HEAD~')[0].commit });
    squash();
    expect((await review()).reviews[0]).to.include({ reusedFrom: second, base: trusted });
    expect(reviewers.calls()).to.have.length(2);
  });

  it("keeps both ACCEPTs of two builders' work", async () => {
    const { review, reviewers } = await rebased(['claude', 'codex']);
    expect((await review()).reviews.map(({ reviewer }) => reviewer)).to.have.members(['claude', 'codex']);
    expect(reviewers.calls()).to.have.length(4);
  });

  it('stops at a commit that differs, which is reviewed on the next call', async () => {
    const { project, review, reviewsAt } = await rebased();
    project.write({ 'b.py': 'changed\n' }).git('commit', '-a', '--amend', '--no-edit');
    expect((await review()).reviews).to.eql([]);
    expect((await review({ base: reviewsAt('HEAD~')[0].commit })).reviews[0]).to.include({ parts: 1 });
  });

  const refusals = {
    'it is off': () => ({ policy: {} }),
    'the indentation differs': ({ squash }) => squash({ 'a.py': 'if a:\n  b()\nc()\n' }),
    'the reviewer has become a builder': () => ({ builders: ['codex'] }),
    'an ACCEPT of the chain was withdrawn': ({ withdrawAt, first }) => withdrawAt(first),
    'the original of a copy was withdrawn': async ({ review, withdrawAt, first, squash }) => {
      await review();
      withdrawAt(first);
      squash();
    },
    'the copy was withdrawn': async ({ review, withdrawAt, squash }) => {
      squash();
      withdrawAt((await review()).reviews[0].commit);
    },
  };
  for (const [when, prepare] of Object.entries(refusals)) {
    it(`reviews afresh when ${when}`, async () => {
      const fixture = await rebased();
      const { reviews } = await fixture.review(await prepare(fixture));
      expect(reviews.map(({ reusedFrom }) => reusedFrom)).to.eql([undefined]);
    });
  }
});
