import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { Sandbox } from '../../support/sandbox.ts';
import { giveEvidence, team } from '../../support/team.ts';
import { newKey } from './keys.ts';

const tools = process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools');
const WORKFLOW = '.github/workflows/tegate.yml';
const BASE = 'release/$(touch${IFS}ran);"x';

/** Only the files are wanted; the tests make their own evidence. */
const installCi = (repo) => repo.sh('tegate-hooks install --ci github && tegate-hooks uninstall').stdout;

function withWorkflow(options?) {
  const members = team(options);
  const { repo } = members;
  installCi(repo);
  repo.commit();
  repo.git('push', '--quiet', 'origin', 'HEAD:main', `HEAD:refs/heads/${BASE}`);
  let runs = 0;

  /** Does what actions/checkout does with these inputs, and runs every other step as a runner would. */
  function runJob(head, fork?) {
    const runner = members.clone(`runner-${++runs}`, '--filter=blob:none', '--sparse');
    const temp = repo.sandbox.folder(`temp-${runs}`).write({ summary: '' });
    const event = { 'base.ref': BASE, 'head.sha': head, 'head.repo.clone_url': fork };
    const filled = (env = {}) =>
      Object.entries(env).map(([name, value]) => [name, event[/pull_request\.(\S+)/.exec(value)[1]]]);
    const job = parse(runner.git('show', `HEAD:${WORKFLOW}`)).jobs.tegate;
    let result;
    for (const step of job.steps.filter((each) => fork || !each.if)) {
      if (step.uses) {
        expect(step.with).to.eql({ 'fetch-depth': 0, 'sparse-checkout': '.github' });
        runner.git('sparse-checkout', 'set', '.github');
        continue;
      }
      expect(step.run).not.to.include('${{');
      const given = { RUNNER_TEMP: temp.path, GITHUB_STEP_SUMMARY: join(temp.path, 'summary') };
      const env = { ...given, ...Object.fromEntries([...filled(job.env), ...filled(step.env)]) };
      result = runner.run(['bash', '-e', '-c', step.run], { env });
      if (result.code !== 0) break;
    }
    expect(runner.git('status', '--porcelain')).to.equal('');
    return { ...result, summary: temp.read('summary') };
  }
  members.server.git('config', 'uploadpack.allowFilter', 'true');
  return { ...members, runJob };
}

describe('install --ci github', () => {
  it('writes a workflow that actionlint accepts, the same each time, and keeps an edited one', () => {
    const { repo } = withWorkflow();
    const { code, output } = repo.run([join(tools, 'teams/bin/actionlint')]);
    expect(code, output).to.equal(0);
    installCi(repo);
    expect(repo.git('status', '--porcelain')).to.equal('');
    repo.write({ [WORKFLOW]: '# mine\n' });
    expect([installCi(repo).includes('Kept'), repo.read(WORKFLOW)]).to.eql([true, '# mine\n']);
  });

  it('judges the head with the trusted side’s gate, and writes the packet to the summary', () => {
    const { repo, runJob } = withWorkflow();
    const head = repo.commit({ '.github/tegate-hooks.tgz': 'swapped' });
    repo.git('push', '--quiet', 'origin', 'HEAD:refs/pull/1/head');
    const refused = runJob(head);
    expect(refused.summary).to.include('No answer yet').and.include(head.slice(0, 10));
    expect(refused.code).to.equal(3);
    giveEvidence(repo);
    repo.gate('publish');
    const allowed = runJob(head);
    expect(allowed.summary).to.include('Ready').and.include('2 of 2 passed');
    expect(allowed.code).to.equal(0);
  });

  it('counts a fork’s records only if a trusted key signed them', () => {
    for (const [policy, code] of [
      [{}, 3],
      [{ signers: '.signers' }, 0],
    ]) {
      const sandbox = new Sandbox();
      const key = newKey(sandbox, 'member');
      const { repo, runJob } = withWorkflow({ sandbox, policy, files: { '.signers': key.line } });
      const fork = sandbox.repository('fork.git', '--bare').path;
      key.useIn(repo);
      const head = repo.commit({ a: 'a' });
      giveEvidence(repo);
      repo.git('push', '--quiet', 'origin', 'HEAD:refs/pull/1/head');
      expect(repo.gate('publish', '--remote', fork).code).to.equal(0);
      expect(runJob(head, fork).code).to.equal(code);
    }
  });
});
