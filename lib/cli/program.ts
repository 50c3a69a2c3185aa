import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { gateCommand } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { COMMAND_GROUPS, type CommandSpec } from './command-table.ts';
import { EXIT } from './exit-codes.ts';
import { mendHooks } from './mend-hooks.ts';

const DESCRIPTION = `Refuses a merge or push unless that exact commit has a counted test pass
and an ACCEPT from an AI engine that did not build it.`;

const EXIT_CODES = `Exit codes: 0 allowed or done, 1 blocked by evidence, 2 wrong usage or policy,
3 no answer yet.`;

const MANAGE_HOOKS_THEMSELVES = ['install', 'uninstall', 'demo'];

/** Parses the arguments and runs one command, whose code is loaded only then. */
export async function runProgram(argv: string[]): Promise<number> {
  let exitCode: number = EXIT.usage;
  const program = new Command('tegate-hooks')
    .description(DESCRIPTION)
    .version(manifest.version)
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options\] ?/, '')}`,
    })
    .addHelpText('after', `${examplesText(['install', 'wait', 'show --log'])}\n\n${EXIT_CODES}`);

  for (const [heading, specs] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const spec of specs) {
      const command = program.command(spec.name).description(spec.summary);
      if (spec.argument) command.argument(...spec.argument);
      for (const option of spec.options ?? []) command.addOption(option);
      command.addHelpText('after', () =>
        examplesText(spec.examples.map((rest) => `${spec.name} ${rest}`.trim())),
      );
      command.action(async (...args: unknown[]) => void (exitCode = await runCommand(spec, args)));
    }
  }

  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.done;
    if (error.code === 'commander.help') return EXIT.usage;
    const named = program.commands.map((command) => command.name()).filter((name) => name === argv[2]);
    const message = error.message.replace(/^error: /, '').replace('\n', ' ');
    throw new GateError('usage', message, gateCommand(...named, '--help'));
  }
}

async function runCommand({ name, load }: CommandSpec, args: unknown[]): Promise<number> {
  if (!MANAGE_HOOKS_THEMSELVES.includes(name)) mendHooks();
  const run = Reflect.get(await load(), name) as (...args: unknown[]) => number | Promise<number>;
  return run(...args);
}

const examplesText = (examples: string[]): string =>
  `\nExamples:\n${examples.map((example) => `  ${gateCommand(example)}`).join('\n')}`;
