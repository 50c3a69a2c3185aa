import { relative } from 'node:path';
import type { Installation } from '../../evidence/installation.ts';
import { subscribeToPublished } from '../../evidence/notes-remote.ts';
import { shareThroughHusky, type TeamSetup } from '../../install/husky.ts';
import { installGate } from '../../install/install-gate.ts';
import { checkChoices, type PolicyChoices } from '../../install/write-policy.ts';
import { POLICY_FILE } from '../../model/policy.ts';
import { gateCommand } from '../../model/wording.ts';
import { usableEngines } from '../../review/engines/index.ts';
import { GateError } from '../../system/errors.ts';
import { gitOrNull } from '../../system/git.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { printable, shellQuote } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { isPersonPresent } from '../person.ts';
import { reviewRows } from '../set-up/review-rows.ts';
import { nextLine, note, ok, problem, rowLines, type Row } from '../set-up/rows.ts';
import { settlePolicy, type SettledPolicy } from '../set-up/settle-policy.ts';
import { stdout } from '../terminal.ts';

interface InstallOptions extends PolicyChoices {
  husky?: boolean;
  agents?: boolean;
  ci?: 'github';
  server?: boolean;
  prepare?: boolean;
}

const HEADINGS = { wrote: `, and wrote ${POLICY_FILE}`, edited: `, and edited ${POLICY_FILE}`, kept: '' };

export async function install(options: InstallOptions): Promise<ExitCode> {
  if (options.prepare) return (await import('../set-up/prepare.ts')).prepare();
  const repository = openRepository();
  if (options.server) {
    stdout.print(...(await import('../../install/server.ts')).installServer(repository).map(printable));
    return EXIT.done;
  }
  if (!repository.worktree) {
    const next = `cd into a worktree; on a server, ${gateCommand('install --server')}`;
    throw new GateError('usage', 'There is no worktree here to install the hooks for.', next);
  }
  checkChoices(repository, options);
  const { installation, mended } = installGate(repository);
  const settled = await settlePolicy(repository, installation, options);
  subscribeToPublished(repository, settled.policy);
  const team = shareThroughHusky(repository, options.husky ?? false);
  const ci = options.ci ? (await import('../../install/ci.ts')).installCi(repository) : [];
  const agents = options.agents
    ? (await import('../../install/agents/index.ts')).installAgentHooks(repository)
    : [];

  const rows = [
    ...(mended ? [note('Hooks', mended)] : []),
    ...policyRows(settled, installation),
    ...teamRows(team),
    ...agents.map((line) => ok('Agents', line)),
    ...ci.map((line) => ok('CI', line)),
  ];
  const heading = stdout.colors.bold(`Installed the hooks${HEADINGS[settled.action]}.`);
  stdout.print(heading, '', ...rowLines(repository, rows), '');
  if (isTrialWorthOffering(repository, settled))
    rows.push(...(await (await import('../set-up/offers.ts')).offerTrial(repository, settled.policy)));

  const written = [...(settled.action === 'kept' ? [] : [settled.path]), ...(team?.changed ?? [])];
  stdout.print(
    nextLine(
      repository,
      rows.find(({ next }) => next)?.next ?? commitStep(written, ci.length + agents.length > 0),
    ),
  );
  return EXIT.done;
}

const isTrialWorthOffering = (repository: Repository, { action, policy }: SettledPolicy): boolean =>
  action === 'wrote' &&
  policy.suites.length > 0 &&
  isPersonPresent() &&
  gitOrNull(repository, ['rev-parse', '--quiet', '--verify', 'HEAD']) !== null;

function policyRows({ policy, starter, pendingEdit }: SettledPolicy, { defaultBranch }: Installation): Row[] {
  const suites = policy.suites.map(({ name, run, runner }) => {
    const detected = starter?.suites.find((suite) => suite.name === name)?.note;
    const remark = detected ?? (runner === 'exit-code' ? 'exit code only, uncounted' : null);
    return (runner === 'exit-code' ? note : ok)('Tests', `${name}: ${run}${remark ? ` (${remark})` : ''}`);
  });
  const noSuite = problem(
    'Tests',
    'No test command was found, so nothing can pass yet.',
    `name a suite in ${POLICY_FILE}`,
  );
  const engines = usableEngines(policy, process.env);
  const branches = policy.protected ?? [defaultBranch];
  return [
    ...(suites.length > 0
      ? [...suites, ...(starter?.missing ?? []).map((lack) => problem('Tests', lack))]
      : [noSuite]),
    ok('Protected', `${branches.join(', ') || 'no branch'} (merges are gated there, and pushes everywhere)`),
    engines.length > 0
      ? ok('Engines', engines.join(', '))
      : note('Engines', `none of ${policy.review.engines.join(', ')} is on PATH`),
    ...reviewRows(policy, engines),
    ...(pendingEdit ? [note('Policy', pendingEdit)] : []),
  ];
}

function teamRows(team: TeamSetup | null): Row[] {
  if (!team) return [];
  if (team.lacking.length === 0)
    return [ok('Team', 'npm install sets the gate up in every clone, through husky')];
  const message = `npm install will set the gate up in every clone once the project depends on ${team.lacking.join(' and ')}`;
  return [note('Team', message, `add ${team.lacking.join(' and ')} to devDependencies, then commit`)];
}

function commitStep(files: string[], wroteOthers: boolean): string {
  if (wroteOthers) return 'commit the files named above; git status lists them';
  if (files.length === 0) return `commit as usual; ${gateCommand('wait')} follows the tests and the review`;
  const paths = files.map((file) => shellQuote(relative(process.cwd(), file)));
  return `git add ${paths.join(' ')} && git commit -m "Set up tegate-hooks"`;
}
