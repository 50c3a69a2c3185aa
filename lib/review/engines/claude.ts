import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { amountAt, entriesAt, parseJson, sumKnown, textAt, valueAt } from '../json.ts';
import { STRICT_VERDICT_SCHEMA } from '../verdict.ts';
import type { VendorEngine } from './engine.ts';
import { homeOf, readUserSettings } from './user-settings.ts';

const READ_TOOLS = 'Read,Grep,Glob';

// Attachments are how `@path` in the diff would pull in files. The default retries take three minutes.
const VARIABLES = { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '2' };

const LOGIN_COMMANDS = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh'];

export const claude: VendorEngine = {
  package: '@anthropic-ai/claude-code',
  help: ['--help'],
  login: 'claude auth login',
  briefLimit: 400_000,

  call: ({ model, scratch, env }) => ({
    args: [
      ...['-p', '--restricted', '--safe-mode', '--strict-mcp-config', '--disable-slash-commands'],
      ...['--no-session-persistence', '--permission-mode', 'dontAsk'],
      ...['--tools', READ_TOOLS, '--allowedTools', READ_TOOLS],
      ...['--output-format', 'json', '--json-schema', STRICT_VERDICT_SCHEMA],
      ...['--settings', writeSettings(scratch, env)],
      ...(model ? ['--model', model] : []),
    ],
    env: VARIABLES,
  }),

  read({ stdout }) {
    const result = parseJson(stdout);
    const verdict = valueAt(result, 'structured_output');
    const text = textAt(result, 'result');
    const written = ([, usage]: [string, unknown]): number => amountAt(usage, 'outputTokens') ?? 0;
    const inputs = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
    return {
      text: verdict ? JSON.stringify(verdict) : (text ?? stdout),
      error: valueAt(result, 'is_error') ? (text ?? textAt(result, 'subtype') ?? 'an error') : null,
      model: entriesAt(result, 'modelUsage').sort((a, b) => written(b) - written(a))[0]?.[0],
      tokens: {
        input: sumKnown(inputs.map((key) => amountAt(result, 'usage', key))),
        output: amountAt(result, 'usage', 'output_tokens'),
      },
      costUsd: amountAt(result, 'total_cost_usd'),
    };
  },
};

/** `--restricted` skips the user's settings, so those that say how to reach the model are handed on. */
function writeSettings(scratch: string, env: NodeJS.ProcessEnv): string {
  const user = readUserSettings(
    join(env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'), 'settings.json'),
    JSON.parse,
  );
  const settings: Record<string, unknown> = {
    model: textAt(user, 'model') ?? undefined,
    env: { ...Object.fromEntries(entriesAt(user, 'env')), ...VARIABLES },
  };
  for (const key of LOGIN_COMMANDS) {
    const command = textAt(user, key);
    // In the snapshot, a relative command would be the change's own code.
    if (command) settings[key] = `cd && ${command}`;
  }
  const file = join(scratch, 'settings.json');
  writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
  return file;
}
