// The program behind reviewers.ts. It is plain JavaScript so that it starts quickly.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, engine, ...args] = process.argv.slice(2);
const read = (name) => (fs.existsSync(join(folder, name)) ? fs.readFileSync(join(folder, name), 'utf8') : '');
const callsSoFar = read('calls.jsonl').split(`{"engine":"${engine}",`).length - 1;
const { from, steps } = JSON.parse(read(`${engine}.json`) || '{"from":0,"steps":[{}]}');
const step = steps[callsSoFar - from] ?? steps.at(-1);

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const FORMATS = {
  claude: {
    flags:
      '-p --restricted --safe-mode --strict-mcp-config --disable-slash-commands --no-session-persistence --permission-mode --tools --allowedTools --output-format --json-schema --model --settings',
    old: { stderr: "error: unknown option '--restricted'\n", code: 1 },
    error: (message) => ({
      stdout: lines({ type: 'result', subtype: 'success', is_error: true, result: `API Error: ${message}` }),
      code: 1,
    }),
    reply: (reply, verdict) => ({
      stdout: lines({
        type: 'result',
        subtype: 'success',
        is_error: false,
        result: reply,
        structured_output: verdict,
        total_cost_usd: 0.01,
        usage: { input_tokens: 100, output_tokens: 20 },
        modelUsage: { 'claude-stand-in': { inputTokens: 100, outputTokens: 20 } },
      }),
    }),
  },
  codex: {
    flags:
      '-s --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check --disable -c --model --json --output-schema -o',
    old: { stderr: "error: unexpected argument '--ignore-rules' found\n", code: 2 },
    error: (message) => ({
      stdout: lines(
        { type: 'turn.started' },
        { type: 'turn.failed', error: { message: `unexpected status ${message}` } },
      ),
      code: 1,
    }),
    reply(reply) {
      fs.writeFileSync(args[args.indexOf('-o') + 1], reply);
      return {
        stderr:
          'INFO codex_exec: Codex initialized with event: SessionConfiguredEvent { thread_name: None, model: "codex-stand-in" }\n',
        stdout: lines(
          { type: 'turn.started' },
          { type: 'item.completed', item: { id: 'item_0', type: 'agent_message', text: reply } },
          { type: 'turn.completed', usage: { input_tokens: 100, cached_input_tokens: 0, output_tokens: 20 } },
        ),
      };
    },
  },
  gemini: {
    flags: '-p -o -m --skip-trust --approval-mode --policy --admin-policy -e --allowed-mcp-server-names',
    old: { stderr: 'Unknown arguments: skip-trust, skipTrust\n', code: 1 },
    error: (message) => ({
      stderr: `Error when talking to Gemini API\n${JSON.stringify({ error: { type: 'Error', message } }, null, 2)}\n`,
      code: parseInt(message) % 256,
    }),
    reply: (response) => ({
      stdout: lines({
        response,
        stats: {
          models: { 'gemini-stand-in': { tokens: { prompt: 100, candidates: 20 }, roles: { main: {} } } },
        },
      }),
    }),
  },
};
const format = FORMATS[engine] ?? {
  error: (message) => ({ stderr: `${message}\n`, code: 1 }),
  reply: (stdout) => ({ stdout }),
};

async function answer() {
  if (args.includes('--version')) return { stdout: '9.9.9\n' };
  if (args.includes('--help')) return { stdout: step.do === 'old' ? '--help\n' : `${format.flags}\n` };
  const brief = await text(process.stdin);
  const { TEGATE_COMMIT: commit, TEGATE_SNAPSHOT: snapshot } = process.env;
  const call = { engine, commit, brief, args, cwd: process.cwd(), snapshot, pid: process.pid };
  fs.appendFileSync(join(folder, 'calls.jsonl'), lines(call));
  if (step.sh) execSync(step.sh);
  await sleep(step.do === 'hang' ? 3_600_000 : (step.delayMs ?? 0));
  while (step.waitFor && !fs.existsSync(step.waitFor)) await sleep(25);

  const error = {
    fail: '500 Internal Server Error',
    quota: '429 Too Many Requests',
    login: '401 Unauthorized',
  }[step.do];
  if (error) return format.error(error);
  if (step.do === 'old') return format.old;
  if (step.do === 'prose' || step.do === 'empty')
    return format.reply(step.do === 'prose' ? 'Looks good to me.' : '');
  const finding = { severity: 'major', file: 'index.js', line: 1, message: 'An empty list makes it throw.' };
  const verdict = {
    commit,
    ...(step.do === 'reject' || (step.rejectIf && brief.includes(step.rejectIf))
      ? { verdict: 'CHANGES_REQUIRED', summary: 'The stand-in rejects it.', findings: [finding] }
      : { verdict: 'ACCEPT', summary: 'The stand-in accepts it.', findings: [] }),
    ...step.verdict,
  };
  return format.reply(JSON.stringify(verdict), verdict);
}

const { stdout = '', stderr = '', code = 0 } = await answer();
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = code;
