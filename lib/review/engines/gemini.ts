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

// These outrank the user's own, whose hooks would run in the snapshot and whose file name could be any file's.
const SETTINGS = {
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  context: { fileName: 'GEMINI.md' },
};

export const gemini: VendorEngine = {
  package: '@google/gemini-cli',
  help: ['--help'],
  login: 'start gemini and sign in',
  // Half the limit of any brief, since escaping could double it.
  briefLimit: 490_000,
  // Left alone, it retries for four minutes. After "Max attempts" it ends, or tries another model.
  hopeless: /^Attempt 3 failed(?!.*Max attempts).*/m,

  call: ({ brief, model, scratch }) => ({
    args: [
      ...['-p', 'Review', '-o', 'json', '--skip-trust', '--approval-mode', 'default'],
      ...['--policy', '.gemini/read-only.toml', '-e', 'none', '--allowed-mcp-server-names', 'none'],
      ...(model ? ['-m', model] : []),
    ],
    overlay: {
      folder: '.gemini',
      files: { 'read-only.toml': READ_ONLY_POLICY, 'settings.json': JSON.stringify(SETTINGS) },
    },
    env: {
      // Trust makes it load the overlay's settings; the snapshot has none of its own.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_SYSTEM_MD: undefined,
      GEMINI_WRITE_SYSTEM_MD: undefined,
      // Its error reports hold the whole brief.
      TMPDIR: scratch,
    },
    // Nothing switches `@path` off, and even `@param` would pull in a file of a similar name.
    input: `${brief.replaceAll('@', '\\@')}\nA backslash was put before every at sign above. It is not in the files.\n`,
  }),

  read({ stdout, stderr }) {
    const result = parseJson(stdout) ?? parseJson(stderr.slice(stderr.lastIndexOf('\n{') + 1));
    const models = entriesAt(result, 'stats', 'models');
    const tokens = (...keys: string[]): number | null =>
      sumKnown(models.flatMap(([, stats]) => keys.map((key) => amountAt(stats, 'tokens', key))));
    return {
      text: result ? (textAt(result, 'response') ?? '') : stdout,
      error: valueAt(result, 'error')
        ? [amountAt(result, 'error', 'code'), textAt(result, 'error', 'message') ?? 'an error']
            .filter(Boolean)
            .join(': ')
        : null,
      model: (models.find(([, stats]) => valueAt(stats, 'roles', 'main')) ?? models[0])?.[0],
      tokens: { input: tokens('prompt'), output: tokens('candidates', 'thoughts') },
    };
  },
};
