import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { amountAt, entriesAt, parseJson, sumKnown, textAt, valueAt } from '../json.ts';
import type { VendorEngine } from './engine.ts';

// Plan mode is not read-only: the model can leave it unasked.
const READ_ONLY_POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "grep_search", "glob", "list_directory"]
decision = "allow"
priority = 950
`;

export const gemini: VendorEngine = {
  package: '@google/gemini-cli',
  help: ['--help'],
  login: 'start gemini and sign in',
  briefLimit: 900_000,

  call({ model, scratch }) {
    const policyFile = join(scratch, 'read-only.toml');
    writeFileSync(policyFile, READ_ONLY_POLICY);
    return {
      args: [
        ...[
          '-p',
          'Review',
          '-o',
          'json',
          '--skip-trust',
          '--approval-mode',
          'default',
          '--policy',
          policyFile,
        ],
        ...['-e', 'none', '--allowed-mcp-server-names', 'none'],
        ...(model ? ['-m', model] : []),
      ],
      env: { GEMINI_CLI_TRUST_WORKSPACE: undefined },
    };
  },

  read({ stdout, stderr }) {
    const result = parseJson(stdout) ?? parseJson(stderr.slice(stderr.lastIndexOf('\n{') + 1));
    const models = entriesAt(result, 'stats', 'models');
    const tokens = (...keys: string[]): number | null =>
      sumKnown(models.flatMap(([, stats]) => keys.map((key) => amountAt(stats, 'tokens', key))));
    return {
      text: result ? (textAt(result, 'response') ?? '') : stdout,
      error: valueAt(result, 'error') ? (textAt(result, 'error', 'message') ?? 'an error') : null,
      model: (models.find(([, stats]) => valueAt(stats, 'roles', 'main')) ?? models[0])?.[0],
      tokens: { input: tokens('prompt'), output: tokens('candidates', 'thoughts') },
    };
  },
};
