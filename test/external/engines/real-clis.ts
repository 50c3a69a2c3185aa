import fs from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { shellQuote } from '../../../lib/system/text.ts';
import { Folder, type Sandbox } from '../../support/sandbox.ts';
import { inNamespace, MODEL_URL } from './namespace.ts';

const tools = process.env.TEGATE_TOOLS ?? join(userInfo().homedir, '.cache/tegate-hooks-tools');

/** The program that install.sh installed. */
export function realProgram(name: string): string {
  const program = join(tools, 'engines/node_modules/.bin', name);
  if (!fs.existsSync(program)) throw new Error(`${program} is missing: run test/external/engines/install.sh`);
  return program;
}

const codexProvider = `{name="scripted",base_url="${MODEL_URL}/v1",env_key="SCRIPTED_KEY",wire_api="responses"}`;

/** What points each CLI at the scripted model, with a dummy key. */
const SETUPS = {
  claude: {
    env: {
      ANTHROPIC_BASE_URL: MODEL_URL,
      ANTHROPIC_API_KEY: 'dummy-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  },
  codex: {
    env: { SCRIPTED_KEY: 'dummy-key' },
    args: [
      'model_provider="scripted"',
      `model_providers.scripted=${codexProvider}`,
      'analytics.enabled=false',
    ].flatMap((setting) => ['-c', setting]),
  },
  gemini: {
    env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: 'dummy-key' },
    home: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  },
};

/**
 * Puts a vendor's real CLI on the sandbox's PATH, behind a wrapper that starts it in a loopback-only network
 * namespace. `overrides` replaces the `env`, `args` or `home` files that point it at the model server.
 */
export function installRealCli(sandbox: Sandbox, name: string, server: { socket: string }, overrides = {}) {
  const { env = {}, args = [], home = {} } = { ...SETUPS[name], ...overrides };
  new Folder(sandbox, sandbox.home).write(home);
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
  const words = (list) => list.map(shellQuote).join(' ');
  sandbox.standIn(
    name,
    `#!/bin/sh\nexec env ${words([...variables, ...inNamespace(server.socket), realProgram(name)])} "$@" ${words(args)}\n`,
  );
}
