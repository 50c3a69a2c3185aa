import fs from 'node:fs';
import { expect } from 'chai';
import { installAgentHooks } from '../../lib/install/agents/index.ts';
import { AGENT_CLIS } from '../../lib/model/agents.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { drained, gatedProject, gatePath, HOOKS_OFF, queued, script } from '../support/hooked.ts';
import { testFile } from '../support/project.ts';

/** Plays a CLI: it calls the hooks that its settings name, around commands that run with git's hooks off. */
function agentIn(engine, options?) {
  const { repo, reviewers } = gatedProject(options);
  installAgentHooks(openRepository(repo.path, repo.sandbox.env));
  const { settingsFile, events } = AGENT_CLIS.find((cli) => cli.engine === engine);
  const { hooks } = JSON.parse(repo.read(settingsFile));
  const fire = (moment, event) =>
    repo.sh(hooks[events[moment]][0].hooks[0].command, {
      input: JSON.stringify({ session_id: 'one', cwd: repo.path, ...event }),
    });
  function shell(command) {
    const before = fire('before', { tool_input: { command } });
    if (before.code !== 0) return before;
    script(repo, command, HOOKS_OFF);
    return fire('after', { tool_input: { command } });
  }
  const stop = (stop_hook_active = false) => fire('stop', { stop_hook_active });
  return { repo, reviewers, fire, shell, stop };
}

const SILENT = { code: 0, stdout: '' };

describe('the agent hooks', () => {
  it("queue a commit that git's hooks missed as the agent's, and gate its merge and push", () => {
    const { repo, reviewers, shell } = agentIn('codex');
    reviewers.script('claude', { rejectIf: 'text of wrong' });
    shell('add wrong');
    const push = shell('git push --no-verify origin feature');
    expect(push.code).to.equal(2);
    expect(push.stderr).to.include('refused the push to feature');
    expect(shell('git checkout main && git merge feature')).to.include({ code: 2 });
    expect(shell('git commit -m x && git push --no-verify').stderr).to.match(
      /git commit comes first.*\nNext: run the commands before/,
    );

    shell('git reset -q --hard main; add good');
    expect(shell('git push origin feature')).to.include(SILENT);
    expect(repo.gateJson('show').json.review).to.deep.include({ builders: ['codex'], reviewer: 'claude' });
  });

  for (const [engine, command, code] of [
    ['claude', 'git commit -m x && git push origin feature', 0],
    ['gemini', 'git commit -m x && git push origin feature', 2],
    ['claude', 'git commit -m x && git push --no-"veri" origin feature', 2],
    ['claude', 'git commit -m x && git -c core.hooksPath= push origin feature', 2],
    ['claude', 'git commit -m x && git push $FLAGS', 2],
    ['claude', 'npm test && git push origin feature', 2],
  ]) {
    it(`${code ? 'refuse' : "leave to git's hooks"} ${engine}'s ${command}`, () => {
      const { reviewers, shell, fire } = agentIn(engine);
      reviewers.script('codex', 'reject');
      shell('add wrong');
      expect(fire('before', { tool_input: { command } }).code).to.equal(code);
    });
  }

  it("keep the builders through the agent's rebase and squash", async () => {
    const { repo, shell } = agentIn('gemini');
    script(repo, 'add a; add b', { CODEX_THREAD_ID: '7' });
    const builders = async () => {
      await drained(repo);
      return JSON.parse(repo.read(`.git/tegate/records/${repo.git('rev-parse', 'HEAD')}/origin.json`))
        .builders;
    };
    shell('git checkout -qb base main; add c; git rebase -q base feature');
    expect(await builders()).to.eql(['codex']);
    shell('git checkout -q base');
    shell('git merge --squash feature && git commit -m Both');
    expect(await builders()).to.eql(['gemini', 'codex']);
  });

  it('start the worker for a commit made in a sandbox', async () => {
    const { repo, fire } = agentIn('codex');
    fire('before', { tool_input: { command: 'git commit' } });
    expect(script(repo, 'add a', { CODEX_SANDBOX_NETWORK_DISABLED: '1' })).to.include('outside this sandbox');
    expect(queued(repo, 'tickets')).to.have.length(1);
    fire('after', { tool_input: { command: 'git commit' } });
    await drained(repo);
    expect(repo.gateJson('check').json.reasons).to.eql([]);
  });

  it('hand back findings, failing tests and open omissions, once each', () => {
    const policy = { suites: { unit: { run: 'node --test' } } };
    const { repo, reviewers, shell, stop } = agentIn('claude', { policy });
    const findings = [{ severity: 'major', file: 'a', line: 1, message: 'Off by one.' }];
    reviewers.script('codex', { do: 'reject', verdict: { findings } }, 'accept');
    for (const [tests, expected] of [
      [['fine'], 'Off by one.'],
      [[['adds up', 'throw new Error("2 is not 3")']], '2 is not 3'],
      [[['needs ldap', 't.skip()']], 'needs ldap'],
    ]) {
      repo.write({ 'test/b.test.js': testFile(...tests) });
      shell('git add test; git commit -qm Test');
      expect(stop(true)).to.include(SILENT);
      const { decision, reason } = JSON.parse(stop().stdout);
      expect(decision).to.equal('block');
      expect(reason).to.include(expected);
      expect(stop()).to.include(SILENT);
    }
  });

  it('hand back nothing for no answer, or for a commit that is ready', () => {
    const { repo, reviewers, shell, stop } = agentIn('claude');
    reviewers.script('codex', 'prose');
    shell('add a');
    expect([stop().stdout, repo.gate('check').code]).to.eql(['', 3]);
    reviewers.script('codex', 'accept');
    expect([repo.gate('run').code, stop().stdout]).to.eql([0, '']);
  });

  it('start no Node for other commands, and refuse a push when they cannot run', () => {
    const { repo, fire, shell } = agentIn('gemini');
    repo.sandbox.standIn('dumb-node', '#!/bin/sh\ntouch ~/started\n');
    fs.writeFileSync(gatePath(repo, 'node-path'), `${repo.sandbox.bin}/dumb-node\n`);
    script(repo, 'touch -t 202001010000 .git/logs/HEAD');
    for (const command of ['ls', 'git status', 'echo push'])
      expect(shell(command)).to.include({ code: 0, output: '' });
    expect(fs.existsSync(`${repo.sandbox.home}/started`)).to.equal(false);
    const { code, stderr } = fire('before', { tool_input: { command: 'git push' } });
    expect(code).to.equal(2);
    expect(stderr).to.include('the gate cannot run');
  });
});
