import { expect } from 'chai';
import { count, install, QUICK_POLICY } from '../support/gated.ts';
import { onFeature } from '../support/project.ts';

/** The lines that a command draws on a terminal of 80 columns. */
function onTerminal(repo, command) {
  const env = { NO_COLOR: '1', COMMAND: `stty cols 80; ${command}` };
  const script =
    process.platform === 'darwin'
      ? 'script -q /dev/null sh -c "$COMMAND"'
      : 'script -qec "$COMMAND" /dev/null';
  return repo.sh(script, { env }).stdout.split('\r\n');
}

describe('screens', () => {
  it('fit status and a decision to a terminal, and lose no word of the decision', () => {
    const { repo, reviewers } = onFeature();
    const summary = 'The loop is wrong. '.repeat(8).trim();
    const branch = `topic/${'long-'.repeat(9)}name`;
    reviewers.script('codex', { do: 'reject', verdict: { summary } });
    repo.git('checkout', '--quiet', '-b', branch);
    repo.commit({ 'a.txt': 'a' });
    expect(repo.gate('run').stdout).to.include(summary);

    const [status, check] = ['status', 'check'].map((name) => onTerminal(repo, `tegate-hooks ${name}`));
    expect([...status, ...check].filter((line) => line.length > 80 && !line.startsWith('Next:'))).to.eql([]);
    expect(status[0]).to.equal(`* ${branch}`);
    expect(status[1].indexOf('blocked')).to.equal(status[2].indexOf('ready'));
    expect(check.join(' ').replace(/ +/g, ' ')).to.include(summary);
  });

  it('name a commit once when it is pushed as a branch and as a tag', () => {
    const repo = install(onFeature({ policy: QUICK_POLICY }).repo);
    repo.commit({ 'a.txt': 'a' });
    const push = repo.sh('git tag v1 && git push --quiet origin feature v1');
    expect(count(push.stderr, 'is ready'), push.stderr).to.equal(1);
  });
});
