import { InvalidArgumentError, Option } from 'commander';

export interface CommandSpec {
  name: string;
  summary: string;
  argument?: [syntax: string, description: string, fallback?: string];
  options?: Option[];
  /** Arguments for the examples in `--help`. */
  examples: string[];
  /** Loads the module that exports a function of the command's name. It gets the argument, then the options. */
  load: () => Promise<object>;
}

const option = (flags: string, description: string): Option => new Option(flags, description);

const REVISION: CommandSpec['argument'] = ['[rev]', 'the commit', 'HEAD'];
const JSON_OUTPUT = option('--json', 'print one JSON document');
const ABOUT_COMMIT = [option('--into <branch>', 'judge it for this destination'), JSON_OUTPUT];

const format = (...choices: string[]): Option =>
  option('--format <format>', 'how to print it').choices(choices).default('text');

const reason = (description: string): Option =>
  option('--reason <text>', description)
    .makeOptionMandatory()
    .argParser((text) => {
      if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
      return text.trim();
    });

export const COMMAND_GROUPS: Record<string, CommandSpec[]> = {
  'Set up:': [
    {
      name: 'install',
      summary: 'Set up the hooks, and write tegate.yaml if there is none',
      options: [
        option('--builder <engine>', 'the engine assumed for a commit with no sign of one'),
        option('--review <mode>', 'who may review').choices(['different-engine', 'same-engine', 'off']),
        option('--husky', 'set the gate up in every clone, through husky'),
        option('--agents', 'add stop and tool hooks for Claude Code, Codex and Gemini CLI'),
        option('--ci <provider>', 'write a job that runs verify').choices(['github']),
        option('--server', 'set up pre-receive in this bare repository'),
        option('--prepare', "the quiet form that npm's prepare script runs").hideHelp(),
      ],
      examples: ['', '--builder codex --agents'],
      load: () => import('./commands/install.ts'),
    },
    {
      name: 'uninstall',
      summary: 'Remove the hooks, and keep the evidence',
      options: [option('--purge', 'also delete records, logs and checkouts')],
      examples: ['', '--purge'],
      load: () => import('./commands/uninstall.ts'),
    },
    {
      name: 'doctor',
      summary: 'Prove that hooks fire and that all they need is usable',
      options: [option('--suites', "also try the working file's suites, as no evidence"), JSON_OUTPUT],
      examples: ['', '--suites'],
      load: () => import('./commands/doctor.ts'),
    },
    {
      name: 'demo',
      summary: 'Take one change from refusal to push, offline',
      examples: [''],
      load: () => import('./commands/demo.ts'),
    },
  ],
  'Every day:': [
    {
      name: 'status',
      summary: 'One line for each branch and worktree',
      options: [JSON_OUTPUT],
      examples: [''],
      load: () => import('./commands/status.ts'),
    },
    {
      name: 'check',
      summary: "The gate's decision; starts nothing",
      argument: REVISION,
      options: ABOUT_COMMIT,
      examples: ['', 'feature --into main --json'],
      load: () => import('./commands/check.ts'),
    },
    {
      name: 'wait',
      summary: 'Follow pending evidence, then check',
      argument: REVISION,
      options: [option('--timeout <duration>', 'how long to wait').default('10m'), ...ABOUT_COMMIT],
      examples: ['', 'feature --timeout 30m'],
      load: () => import('./commands/wait.ts'),
    },
    {
      name: 'run',
      summary: 'Make missing evidence now, retrying any "no answer"',
      argument: REVISION,
      options: [
        option('--only <half>', 'do one half, and exit with its result').choices(['tests', 'review']),
        option('--again', 'withdraw the earlier result first; a rejection needs a person'),
        ...ABOUT_COMMIT,
      ],
      examples: ['', '--only tests --again'],
      load: () => import('./commands/run.ts'),
    },
    {
      name: 'show',
      summary: 'The packet: counts, omissions, verdict and findings',
      argument: REVISION,
      options: [
        format('text', 'yaml', 'json', 'md', 'html'),
        option('--log', 'print the logs instead'),
        ...ABOUT_COMMIT,
      ],
      examples: ['', '--format html > packet.html'],
      load: () => import('./commands/show.ts'),
    },
  ],
  'For a person:': [
    {
      name: 'approve',
      summary: 'Accept the open omissions, or an edit of the policy',
      argument: REVISION,
      options: [
        reason('why; it is recorded'),
        option('--save', 'write the omissions to tegate.yaml too'),
        ...ABOUT_COMMIT,
      ],
      examples: ['--reason "needs a GPU" --save'],
      load: () => import('./commands/approve.ts'),
    },
    {
      name: 'waive',
      summary: 'Let a commit through without its evidence',
      argument: REVISION,
      options: [reason('why; it is shown wherever the commit is'), ...ABOUT_COMMIT],
      examples: ['--reason "hotfix, reviewer is down"'],
      load: () => import('./commands/waive.ts'),
    },
  ],
  'Teams:': [
    {
      name: 'publish',
      summary: "Send a commit's records to the remote",
      argument: REVISION,
      options: [option('--remote <name>', 'where to send them'), ...ABOUT_COMMIT],
      examples: ['', '--remote upstream'],
      load: () => import('./commands/publish.ts'),
    },
    {
      name: 'verify',
      summary: 'Make the same decision from published records',
      argument: ['<base..tip>', 'the trusted side and the commit to judge'],
      options: [
        option('--remote <name>', 'where to fetch the records from'),
        option('--trust-protected', "also trust the branches that the base's policy protects by name"),
        format('text', 'yaml', 'md', 'html'),
        JSON_OUTPUT,
      ],
      examples: ['origin/main..HEAD'],
      load: () => import('./commands/verify.ts'),
    },
  ],
};
