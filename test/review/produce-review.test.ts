import { expect } from 'chai';
import { reviewFixture } from './fixture.ts';

describe('produceReview', () => {
  for (const name of ['codex', 'claude', 'gemini', 'local']) {
    it(`stores the verdict of ${name}`, async () => {
      const { project, review, trusted } = reviewFixture({ engines: [name] });
      const commit = project.commit({ 'index.js': 'two\n' });
      const policy = {
        engines: [name],
        commands: name === 'local' ? { local: { run: 'local-reviewer' } } : {},
      };
      if (name === 'local') policy.commands.local.run = `${project.sandbox.bin}/local`;
      const { reviews, reviewFailure } = await review({ builders: ['human'], policy });
      expect(reviewFailure).to.equal(undefined);
      expect(reviews[0]).to.include({ commit, base: trusted, reviewer: name, verdict: 'ACCEPT', parts: 1 });
    });
  }
});
