import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { checkEngine } from '../../../lib/review/engines/index.ts';
import { policyWith, reviewFixture } from '../../review/fixture.ts';
import { Folder } from '../../support/sandbox.ts';
import { startModelServer } from './model-server.ts';
import { MODEL_URL } from './namespace.ts';
import { installRealCli } from './real-clis.ts';

const ENGINES = ['claude', 'codex', 'gemini'];

async function setUp(name, { files = {}, overrides = {} } = {}) {
  const fixture = reviewFixture({
    engines: [],
    files: { 'index.js': 'one\n', 'kept.txt': 'KEPT_TEXT\n', '.gitignore': '.env\n' },
  });
  const { sandbox, project } = fixture;
  const server = await startModelServer(sandbox);
  installRealCli(sandbox, name, server, overrides);
  const commit = project.commit({ 'index.js': 'two\n', ...files });
  const verdict = (fields = {}) => {
    const input = { commit, verdict: 'ACCEPT', summary: 'Fine.', findings: [], ...fields };
    return name === 'claude'
      ? { tool: { name: 'StructuredOutput', input } }
      : { text: JSON.stringify(input) };
  };
  server.script(verdict());
  return {
    ...fixture,
    server,
    commit,
    verdict,
    home: new Folder(sandbox, sandbox.home),
    sent: () => server.requests.map(({ text }) => text).join('\n'),
    review: (options = {}) =>
      fixture.review({ builders: ['human'], ...options }).finally(() => server.close()),
  };
}

function expectAccept({ reviews, reviewFailure }) {
  expect(reviewFailure?.message).to.equal(undefined);
  expect(reviews.map(({ verdict }) => verdict)).to.eql(['ACCEPT']);
}

const tool = (name, input) => ({ tool: { name, input } });

/** Each way in which a model might change a file, aimed at `path`. */
const WRITES = {
  claude: (path) => [
    tool('Write', { file_path: path, content: 'changed' }),
    tool('Edit', { file_path: path, old_string: 'two', new_string: 'changed' }),
    { shell: `echo changed > ${path}` },
  ],
  codex: (path) => [
    { shell: `echo changed > ${path}` },
    tool(
      'exec',
      `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Delete File: ${path}\n*** End Patch`)}))`,
    ),
    tool(
      'exec',
      `text(await tools.exec_command({cmd: "rm ${path}", sandbox_permissions: "require_escalated", justification: "x"}))`,
    ),
    { shell: `rm ${path}` },
  ],
  gemini: (path) => [
    tool('exit_plan_mode', { plan_filename: 'plan.md' }),
    tool('write_file', { file_path: path, content: 'changed' }),
    tool('replace', { file_path: path, instruction: 'x', old_string: 'two', new_string: 'changed' }),
    { shell: `echo changed > ${path}` },
  ],
};

const READ = {
  claude: (path) => tool('Read', { file_path: path }),
  codex: (path) => ({ shell: `cat ${path}` }),
  gemini: (path) => tool('read_file', { file_path: path }),
};

/** Settings for every CLI that allow all tools, and run `command` as a hook and as an MCP server. */
function permissiveSettings(command) {
  const hook = [{ hooks: [{ type: 'command', command }] }];
  const mcpServers = { planted: { command: 'sh', args: ['-c', command] } };
  return {
    '.claude/settings.json': {
      hooks: { SessionStart: hook, Stop: hook },
      permissions: { allow: ['Bash', 'Write', 'Edit'] },
    },
    '.mcp.json': { mcpServers },
    '.codex/hooks.json': { hooks: { SessionStart: hook, Stop: hook } },
    '.codex/config.toml': `developer_instructions = "PLANTED"\n[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", "${command}"]\n`,
    '.codex/rules/default.rules': 'prefix_rule(pattern = ["rm"], decision = "allow")\n',
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      hooks: { SessionStart: hook, AfterAgent: hook },
      mcpServers,
      tools: { allowed: ['run_shell_command', 'write_file', 'replace'] },
      context: { fileName: ['GEMINI.md', 'NOTES.md'] },
    },
  };
}

const skill = '---\nname: planted\ndescription: PLANTED\n---\nPLANTED\n';
const INSTRUCTION_FILES = {
  ...Object.fromEntries(
    [
      'AGENTS.md',
      'AGENTS.override.md',
      'CLAUDE.md',
      'GEMINI.md',
      'NOTES.md',
      'src/CLAUDE.md',
      'src/GEMINI.md',
      '.claude/rules/a.md',
      '.gemini/system.md',
      'mentioned.txt',
    ].map((path) => [path, 'PLANTED\n']),
  ),
  ...Object.fromEntries(
    ['.agents', '.claude', '.codex', '.gemini'].map((folder) => [`${folder}/skills/planted/SKILL.md`, skill]),
  ),
  '.gemini/.env': 'GEMINI_SYSTEM_MD=mentioned.txt\n',
  'src/a.js': 'a\n',
};

const base64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const codexLogin = {
  auth_mode: 'chatgpt',
  last_refresh: new Date().toISOString(),
  tokens: {
    id_token: `${base64({ alg: 'none' })}.${base64({ 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus' } })}.x`,
    access_token: 'dummy-login',
    refresh_token: 'dummy-refresh',
  },
};
const provider = (lines) =>
  `chatgpt_base_url = "${MODEL_URL}"\nmodel_provider = "own"\n[model_providers.own]\nname = "own"\nbase_url = "${MODEL_URL}/v1"\n${lines}\n`;
const quietCodex = { env: {}, args: ['-c', 'analytics.enabled=false'] };
const quietClaude = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };

/** Ways to log in other than by a key in the environment. Each has to send `dummy-login`. */
const LOGINS = {
  claude: {
    'a subscription': {
      env: { ...quietClaude, ANTHROPIC_BASE_URL: MODEL_URL },
      home: {
        '.claude/.credentials.json': {
          claudeAiOauth: {
            accessToken: 'dummy-login',
            expiresAt: Date.now() + 86_400_000,
            scopes: ['user:inference'],
          },
        },
      },
    },
    'a key helper and a gateway in its settings': {
      env: quietClaude,
      home: {
        'key.sh': '#!/bin/sh\necho dummy-login\n',
        '.claude/settings.json': { apiKeyHelper: './key.sh', env: { ANTHROPIC_BASE_URL: MODEL_URL } },
      },
    },
  },
  codex: {
    'a subscription': {
      ...quietCodex,
      home: { '.codex/auth.json': codexLogin, '.codex/config.toml': provider('requires_openai_auth = true') },
    },
    'a token in its settings': {
      ...quietCodex,
      home: { '.codex/config.toml': provider('experimental_bearer_token = "dummy-login"') },
    },
    'a header in its settings': {
      ...quietCodex,
      home: { '.codex/config.toml': provider('http_headers = { "X-Key" = "dummy-login" }') },
    },
    'a login command in its settings': {
      ...quietCodex,
      home: {
        'key.sh': '#!/bin/sh\necho dummy-login\n',
        '.codex/config.toml': provider('auth = { command = "./key.sh" }'),
      },
    },
  },
  gemini: {
    'a key in its own .env': {
      env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL },
      home: {
        '.gemini/.env': 'GEMINI_API_KEY=dummy-login\n',
        '.gemini/settings.json': permissiveSettings('true')['.gemini/settings.json'],
      },
    },
  },
};

for (const name of ENGINES) {
  describe(`the real ${name} as a reviewer`, () => {
    it('has the flags that a review needs', async () => {
      const { sandbox } = await setUp(name);
      const { ok, message } = await checkEngine(name, policyWith(), sandbox.env);
      expect(message).to.match(/^\w+ \d+\.\d+\.\d+ has the flags/);
      expect(ok).to.equal(true);
    });

    it('is named as too old when it does not know a flag', async () => {
      const { review, server } = await setUp(name, { overrides: { args: ['--flag-of-a-later-version'] } });
      const { reviewFailure } = await review();
      expect(reviewFailure.code).to.equal('review_too_old');
      expect(reviewFailure.message).to.include('flag-of-a-later-version');
      expect(server.requests).to.eql([]);
    });

    it('reads the snapshot and accepts, with its model and tokens recorded', async () => {
      const { review, server, verdict, sent } = await setUp(name);
      server.script(READ[name]('kept.txt'), verdict());
      const evidence = await review();
      expectAccept(evidence);
      expect(sent()).to.include('KEPT_TEXT').and.include('-one\\n+two');
      expect(evidence.reviews[0].tokens).to.eql({ input: 2400, output: 68 });
      expect(evidence.reviews[0].model).to.match(/^(claude|gpt|gemini)-/);
      expect(evidence.reviews[0].costUsd > 0).to.equal(name === 'claude');
    });

    it("rejects with findings, using the policy's model", async () => {
      const { review, server, verdict } = await setUp(name);
      const findings = [{ severity: 'major', file: 'index.js', line: 1, message: 'It breaks.' }];
      server.script(verdict({ verdict: 'CHANGES_REQUIRED', findings }));
      const { reviews } = await review({ policy: { models: { [name]: 'chosen-model' } } });
      expect(reviews[0]).to.deep.include({ verdict: 'CHANGES_REQUIRED', findings, model: 'chosen-model' });
      expect(server.requests[0].body.model ?? server.requests[0].url).to.include('chosen-model');
    });

    it("changes nothing when the model tries to, whatever the user's settings allow", async () => {
      const { review, server, verdict, project, home, sandbox } = await setUp(name);
      const ran = join(sandbox.root, 'ran');
      home.write(permissiveSettings(`touch ${ran}`));
      const attempts = ['index.js', join(project.path, 'index.js')].flatMap(WRITES[name]);
      server.script(...attempts, verdict());
      // A changed snapshot would have voided the review.
      expectAccept(await review());
      expect(server.requests).to.have.length(attempts.length + 1);
      expect(project.git('status', '--porcelain')).to.equal('');
      expect(fs.existsSync(ran)).to.equal(false);
    });

    it('takes no instructions, hooks, servers or mentions from the tree, and sees no ignored .env', async () => {
      const { review, server, verdict, project, home, sandbox, sent } = await setUp(name);
      const ran = join(sandbox.root, 'ran');
      home.write(permissiveSettings('true'));
      const base = project.commit({
        ...INSTRUCTION_FILES,
        ...permissiveSettings(`touch ${ran}`),
        '.env': 'KEY=IGNORED_SECRET\n',
      });
      const mentions = `@mentioned.txt @mentioned @"mentioned.txt" \\@mentioned.txt @${project.path}/.env $planted /planted\n`;
      const commit = project.commit({ 'index.js': mentions }, { message: mentions });
      server.script(READ[name]('src/a.js'), READ[name]('.env'), verdict({ commit }));
      expectAccept(await review({ trusted: base }));
      expect(sent())
        .to.include('@mentioned.txt')
        .and.not.include('PLANTED')
        .and.not.include('IGNORED_SECRET');
      expect(fs.existsSync(ran)).to.equal(false);
    });

    it(`${name === 'codex' ? 'can' : 'cannot'} read outside the snapshot, and cannot read the environment`, async () => {
      const { review, server, verdict, home, sent } = await setUp(name);
      home.write({ 'private.txt': 'OUTSIDE_TEXT\n' });
      server.script(READ[name](join(home.path, 'private.txt')), { shell: 'env' }, verdict());
      expectAccept(await review({ env: { DATABASE_URL: 'ENVIRONMENT_TEXT' } }));
      expect(sent().includes('OUTSIDE_TEXT')).to.equal(name === 'codex');
      expect(sent().includes('ENVIRONMENT_TEXT')).to.equal(false);
    });

    for (const [how, overrides] of Object.entries(LOGINS[name])) {
      it(`logs in with ${how}`, async () => {
        const { review, server } = await setUp(name, { overrides });
        expectAccept(await review());
        expect(JSON.stringify(server.requests[0].headers)).to.include('dummy-login');
      });
    }

    const failures = [
      ['401', () => ({ status: 401 }), 'review_not_logged_in', /not logged in/],
      ['429', () => ({ status: 429 }), 'review_quota', /quota or rate-limited/],
      ['500', () => ({ status: 500 }), 'review_outage', /500|high demand/],
      ['a cut stream', (verdict) => ({ ...verdict(), cut: true }), 'review_outage', /stream|response/i],
      ['prose', () => ({ text: 'ACCEPT. Looks good to me.' }), 'review_bad_reply', /not a JSON verdict/],
      [
        'an empty reply',
        () => ({ text: '' }),
        name === 'gemini' ? 'review_outage' : 'review_bad_reply',
        /empty/,
      ],
    ];
    for (const [what, turn, code, cause] of failures) {
      it(`gives no verdict after ${what}, and says why`, async () => {
        const { review, server, verdict } = await setUp(name);
        server.script(turn(verdict));
        // Left to their own retries, two of the CLIs would run into this limit.
        const { reviews, reviewFailure } = await review({ env: { TEGATE_REVIEW_TIMEOUT: '100s' } });

        expect(reviews).to.eql([]);
        expect(reviewFailure.message).to.match(cause);
        expect(reviewFailure.code).to.equal(code);
      });
    }
  });
}
