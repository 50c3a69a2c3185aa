import { expect } from 'chai';
import { installAgentHooks } from '../../../lib/install/agents/index.ts';
import { openRepository } from '../../../lib/system/repository.ts';
import { drained, gatedProject } from '../../support/hooked.ts';
import { Folder } from '../../support/sandbox.ts';
import { startModelServer } from '../engines/model-server.ts';
import { installRealCli } from '../engines/real-clis.ts';

/** Each CLI, headless, with its project's hooks trusted and its shell allowed. */
const BUILDERS = {
  claude: { args: ['-p', 'Go', '--allowedTools', 'Bash'] },
  codex: {
    args: ['exec', '-s', 'workspace-write', '--add-dir', '.git', '--dangerously-bypass-hook-trust', 'Go'],
    // It commits inside its sandbox, and pushes outside it, as it has to for a network.
    home: ({ path }) => ({
      '.codex/config.toml': `[projects."${path}"]\ntrust_level = "trusted"\n`,
      '.codex/rules/default.rules': 'prefix_rule(pattern=["git", "push"], decision="allow")\n',
    }),
  },
  gemini: {
    args: ['-p', 'Go', '-m', 'scripted', '--approval-mode', 'yolo'],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  },
};

const commit = (text) => ({ shell: `echo '${text}' >a && git add a && git commit -m 'Write a'` });

describe('a real CLI as the builder', () => {
  for (const [engine, { args, env, home }] of Object.entries(BUILDERS)) {
    it(`${engine} is refused, hears the findings, mends them and pushes`, async () => {
      const reviewer = engine === 'claude' ? 'codex' : 'claude';
      const { repo, reviewers } = gatedProject({ engines: [reviewer], policy: { builder: reviewer } });
      const findings = [{ severity: 'major', file: 'a', line: 1, message: 'Off by one.' }];
      reviewers.script(reviewer, { do: 'reject', verdict: { findings } }, 'accept');
      installAgentHooks(openRepository(repo.path, repo.sandbox.env));
      const server = await startModelServer(repo.sandbox);
      installRealCli(repo.sandbox, engine, server);
      new Folder(repo.sandbox, repo.sandbox.home).write(home?.(repo) ?? {});
      // The agents use a login shell, which would otherwise bring back this machine's PATH.
      repo.write({ '../home/.bash_profile': `export PATH='${repo.sandbox.env.PATH}'\n` });

      const heard = [];
      const turns = [
        commit('wrong'),
        { shell: 'git push --no-verify origin feature' },
        { shell: 'git checkout main && git merge --no-verify feature' },
        { text: 'Done.' },
        commit('right'),
        { shell: 'git push origin feature' },
        { shell: 'git checkout main && git merge feature' },
        { text: 'Done.' },
      ];
      server.script(...turns.map((turn) => (request) => (heard.push(request.text), turn)));
      const { code, output } = await repo.start([engine, ...args], { env });
      server.close();
      await drained(repo);

      expect([code, heard.length], output).to.eql([0, turns.length]);
      const firstHeard = (text) => heard.findIndex((request) => request.includes(text));
      expect(['refused the push', 'refused the merge', 'cannot be pushed or merged'].map(firstHeard)).to.eql([
        2, 3, 4,
      ]);
      expect(heard[4].split('cannot be pushed or merged')[1]).to.include('Off by one.');
      expect(repo.git('ls-remote', 'origin', 'feature'), output).to.include(repo.git('rev-parse', 'feature'));
      expect(repo.git('rev-parse', 'main'), output).to.equal(repo.git('rev-parse', 'feature'));
      expect(repo.gateJson('show').json.review).to.deep.include({
        builders: [engine],
        reviewer,
        verdict: 'ACCEPT',
      });
    });
  }
});
