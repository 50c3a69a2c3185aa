import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { amountAt, jsonLines, textAt } from '../json.ts';
import { STRICT_VERDICT_SCHEMA } from '../verdict.ts';
import { connectionOf } from './codex-connection.ts';
import type { VendorEngine } from './engine.ts';

const DISABLED_FEATURES = ['hooks', 'plugins', 'apps', 'unbounded_connection_retries'];
const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'agents.enabled=false',
  // The model's commands inherit PATH, HOME and the like, but no keys.
  'shell_environment_policy.inherit="core"',
];

export const codex: VendorEngine = {
  package: '@openai/codex',
  help: ['exec', '--help'],
  login: 'codex login',
  briefLimit: 600_000,

  call({ model, scratch, env }) {
    const connection = connectionOf(env);
    const schemaFile = join(scratch, 'schema.json');
    writeFileSync(schemaFile, STRICT_VERDICT_SCHEMA);
    return {
      args: [
        // Without --ignore-rules, a command that one of the user's rules allows runs outside the sandbox.
        ...[
          'exec',
          '-s',
          'read-only',
          '--ephemeral',
          '--ignore-user-config',
          '--ignore-rules',
          '--skip-git-repo-check',
        ],
        ...DISABLED_FEATURES.flatMap((feature) => ['--disable', feature]),
        ...[...connection.settings, ...SETTINGS].flatMap((setting) => ['-c', setting]),
        ...(model ? ['--model', model] : []),
        ...['--json', '--output-schema', schemaFile, '-o', join(scratch, 'reply'), '-'],
      ],
      // With --json, only its log names the model.
      env: { ...connection.env, RUST_LOG: 'error,codex_exec=info' },
    };
  },

  read({ stdout, stderr, scratch }) {
    const events = jsonLines(stdout);
    const last = (type: string): unknown => events.findLast((event) => textAt(event, 'type') === type);
    const message = events.findLast((event) => textAt(event, 'item', 'type') === 'agent_message');
    const [completed, failed] = [last('turn.completed'), last('turn.failed')];
    return {
      text: readIfPresent(join(scratch, 'reply'))?.toString() || (textAt(message, 'item', 'text') ?? ''),
      // A plain `error` event also announces a retry, which may then succeed.
      error: failed
        ? (textAt(failed, 'error', 'message') ?? 'the turn failed')
        : completed
          ? null
          : textAt(last('error'), 'message'),
      model: /SessionConfiguredEvent .*? model: "([^"]+)"/.exec(stderr)?.[1],
      tokens: {
        input: amountAt(completed, 'usage', 'input_tokens'),
        output: amountAt(completed, 'usage', 'output_tokens'),
      },
    };
  },
};
