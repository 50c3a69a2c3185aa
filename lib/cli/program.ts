import { readFileSync } from 'node:fs';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { gateCommand } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { packageFile } from '../system/package-files.ts';
import { EXIT } from './exit-codes.ts';

const MANAGE_HOOKS_THEMSELVES = ['install', 'uninstall', 'demo'];

/** Parses the arguments and runs one command, whose code is loaded only then. */
export async function runProgram(argv: string[]): Promise<number> {
  let exitCode: number = EXIT.usage;
  const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string };
  const program = new Command('tegate-hooks')
    .description(
      'Refuses a merge or push unless that exact commit has a counted test pass\nand an ACCEPT from an AI engine that did not build it.',
    )
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .addHelpText(
      'after',
      `${examples(['install', 'wait', 'show --log'])}\n\nExit codes: 0 allowed or done, 1 blocked by evidence, 2 wrong usage or policy,\n3 no answer yet.`,
    );

  function define(
    usage: string,
    summary: string,
    samples: string[],
    load: () => Promise<(...args: never[]) => number | Promise<number>>,
  ): Command {
    return program
      .command(usage)
      .description(summary)
      .addHelpText('after', examples(samples))
      .action(async (...args: unknown[]) => {
        if (!MANAGE_HOOKS_THEMSELVES.includes(usage)) (await import('./mend-hooks.ts')).mendHooks();
        exitCode = await (await load())(...(args as never[]));
      });
  }
  const aboutCommit = (command: Command): Command =>
    command
      .argument('[rev]', 'the commit', 'HEAD')
      .option('--into <branch>', 'judge it for this destination')
      .option('--json', 'print one JSON document');

  program.commandsGroup('Set up:');
  define(
    'install',
    'Set up the hooks, and write tegate.yaml if there is none',
    ['install', 'install --builder codex --agents'],
    async () => (await import('./commands/install.ts')).install,
  )
    .option('--builder <engine>', 'the engine assumed for a commit with no sign of one')
    .addOption(
      new Option('--review <mode>', 'who may review').choices(['different-engine', 'same-engine', 'off']),
    )
    .option('--husky', 'set the gate up in every clone, through husky')
    .option('--agents', 'add stop and tool hooks for Claude Code, Codex and Gemini CLI')
    .addOption(new Option('--ci <provider>', 'write a job that runs verify').choices(['github']))
    .option('--server', 'set up pre-receive in this bare repository')
    .addOption(new Option('--prepare', "the quiet form that npm's prepare script runs").hideHelp());
  define(
    'uninstall',
    'Remove the hooks, and keep the evidence',
    ['uninstall', 'uninstall --purge'],
    async () => (await import('./commands/uninstall.ts')).uninstall,
  ).option('--purge', 'also delete records, logs and checkouts');
  define(
    'doctor',
    'Prove that hooks fire and that all they need is usable',
    ['doctor', 'doctor --suites'],
    async () => (await import('./commands/doctor.ts')).doctor,
  )
    .option('--suites', "also try the working file's suites, as no evidence")
    .option('--json', 'print one JSON document');
  define(
    'demo',
    'Take one change from refusal to push in a throwaway repository',
    ['demo'],
    async () => (await import('./commands/demo.ts')).demo,
  );

  program.commandsGroup('Every day:');
  define(
    'status',
    'One line for each branch and worktree',
    ['status'],
    async () => (await import('./commands/status.ts')).status,
  ).option('--json', 'print one JSON document');
  aboutCommit(
    define(
      'check',
      "The gate's decision; starts nothing",
      ['check', 'check feature --into main --json'],
      async () => (await import('./commands/check.ts')).check,
    ),
  );
  aboutCommit(
    define(
      'wait',
      'Follow pending evidence, then check',
      ['wait', 'wait feature --timeout 30m'],
      async () => (await import('./commands/wait.ts')).wait,
    ),
  ).option('--timeout <duration>', 'how long to wait', '10m');
  aboutCommit(
    define(
      'run',
      'Produce missing evidence now, retrying any "no answer"',
      ['run', 'run --only tests --again'],
      async () => (await import('./commands/run.ts')).run,
    ),
  )
    .addOption(
      new Option('--only <half>', 'do one half, and exit with its result').choices(['tests', 'review']),
    )
    .option('--again', 'withdraw the earlier result first; a rejection needs a person');
  aboutCommit(
    define(
      'show',
      'The packet: denominator, omissions, verdict and findings',
      ['show', 'show --format html > packet.html'],
      async () => (await import('./commands/show.ts')).show,
    ),
  )
    .addOption(
      new Option('--format <format>', 'how to print it')
        .choices(['text', 'yaml', 'json', 'md', 'html'])
        .default('text'),
    )
    .option('--log', 'print the logs instead');

  program.commandsGroup('For a person:');
  aboutCommit(
    define(
      'approve',
      'Accept the open omissions, or an edit of the policy',
      ['approve --reason "needs a GPU" --save'],
      async () => (await import('./commands/approve.ts')).approve,
    ),
  )
    .requiredOption('--reason <text>', 'why; it is recorded', nonBlank)
    .option('--save', 'write the omissions to tegate.yaml too');
  aboutCommit(
    define(
      'waive',
      'Let a commit through without its evidence',
      ['waive --reason "hotfix, reviewer is down"'],
      async () => (await import('./commands/waive.ts')).waive,
    ),
  ).requiredOption('--reason <text>', 'why; it is shown wherever the commit is', nonBlank);

  program.commandsGroup('Teams:');
  aboutCommit(
    define(
      'publish',
      "Send a commit's records to the remote",
      ['publish', 'publish --remote upstream'],
      async () => (await import('./commands/publish.ts')).publish,
    ),
  ).option('--remote <name>', 'where to send them');
  define(
    'verify',
    'Make the same decision from published records',
    ['verify origin/main..HEAD'],
    async () => (await import('./commands/verify.ts')).verify,
  )
    .argument('<base..tip>', 'the trusted side and the commit to judge')
    .option('--remote <name>', 'where to fetch the records from')
    .addOption(
      new Option('--format <format>', 'how to print it')
        .choices(['text', 'yaml', 'md', 'html'])
        .default('text'),
    )
    .option('--json', 'print one JSON document');

  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.done;
    if (error.code === 'commander.help') return EXIT.usage;
    const named = program.commands
      .filter((command) => command.name() === argv[2])
      .map((command) => command.name());
    throw new GateError(
      'usage',
      error.message.replace(/^error: /, '').replace('\n', ' '),
      gateCommand(...named, '--help'),
    );
  }
}

const examples = (samples: string[]): string =>
  `\nExamples:\n${samples.map((sample) => `  ${gateCommand(sample)}`).join('\n')}`;

function nonBlank(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
  return text.trim();
}
