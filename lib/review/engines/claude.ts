import { amountAt, entriesAt, parseJson, sumKnown, textAt, valueAt } from '../json.ts';
import { STRICT_VERDICT_SCHEMA } from '../verdict.ts';
import type { VendorEngine } from './engine.ts';

const READ_TOOLS = 'Read,Grep,Glob';

export const claude: VendorEngine = {
  package: '@anthropic-ai/claude-code',
  help: ['--help'],
  login: 'claude auth login',
  briefLimit: 400_000,

  call: ({ model }) => ({
    args: [
      ...['-p', '--restricted', '--safe-mode', '--strict-mcp-config', '--disable-slash-commands'],
      ...['--no-session-persistence', '--permission-mode', 'dontAsk'],
      ...['--tools', READ_TOOLS, '--allowedTools', READ_TOOLS],
      ...['--output-format', 'json', '--json-schema', STRICT_VERDICT_SCHEMA],
      ...(model ? ['--model', model] : []),
    ],
    // Attachments are how `@path` in the diff would pull in files. The default retries take three minutes.
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '2' },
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
