import { readPolicyState, type PolicyState } from '../../install/policy-state.ts';
import { missingPrograms } from '../../install/suite-programs.ts';
import { POLICY_FILE, type Policy } from '../../model/policy.ts';
import { gateCommand, plural } from '../../model/wording.ts';
import { checkEngine, usableEngines } from '../../review/engines/index.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { checkHooks } from '../set-up/check-hooks.ts';
import { reviewRows } from '../set-up/review-rows.ts';
import { nextLine, note, ok, problem, rowLines, type Row } from '../set-up/rows.ts';
import { trySuites } from '../set-up/try-suites.ts';
import { printJson, stdout } from '../terminal.ts';

export async function doctor(options: { suites?: boolean; json?: boolean }): Promise<ExitCode> {
  const repository = openRepository();
  const rows: Row[] = [];
  const show = (more: Row[]): void => {
    rows.push(...more);
    if (!options.json) stdout.print(...rowLines(repository, more));
  };
  const state = readPolicyState(repository);
  show(await checkHooks(repository));
  show(policyRows(state));
  const inForce = state.inForce?.parsed.valid ? state.inForce.parsed.policy : null;
  const working = state.working?.valid ? state.working.policy : null;
  const policy = inForce ?? working;
  if (policy) show([...runnerRows(repository, policy), ...(await engineRows(policy))]);
  const toTry = state.working ? working : inForce;
  if (options.suites && toTry) show((await trySuites(repository, toTry)).rows);

  const problems = rows.filter(({ status }) => status === 'problem');
  if (options.json) printJson({ ok: problems.length === 0, checks: rows });
  else stdout.print('', ...closingLines(repository, problems, options.suites ?? false));
  if (problems.some(({ topic }) => topic === 'Policy')) return EXIT.usage;
  return problems.length > 0 ? EXIT.noAnswer : EXIT.done;
}

function policyRows({ working, inForce, pendingEdit }: PolicyState): Row[] {
  if (!inForce) return [problem('Policy', `there is no ${POLICY_FILE}`, gateCommand('install'))];
  const { parsed, name } = inForce;
  const trusted = parsed.valid
    ? ok('Policy', `${POLICY_FILE} from ${name} is in force`)
    : problem('Policy', `${parsed.error} (in ${name})`, `fix ${POLICY_FILE}`);
  if (!pendingEdit) return [trusted];
  return working?.valid === false
    ? [trusted, problem('Policy', `${working.error} (in the working file)`, `fix ${POLICY_FILE}`)]
    : [trusted, note('Policy', pendingEdit)];
}

function runnerRows(repository: Repository, { suites, setup }: Policy): Row[] {
  return suites.map(({ name, run, env }) => {
    const missing = missingPrograms(run, repository.cwd, { ...process.env, ...env });
    if (missing.length === 0) return ok('Tests', `${name}: ${run}`);
    const message = `${name} needs ${missing.join(' and ')}, which is not on PATH`;
    return typeof setup === 'string'
      ? note('Tests', `${message}, unless setup installs it`)
      : problem('Tests', message, `install ${missing.join(' and ')}, or correct the suite in ${POLICY_FILE}`);
  });
}

async function engineRows(policy: Policy): Promise<Row[]> {
  const names = policy.review.mode === 'off' ? [] : usableEngines(policy, process.env);
  const checks = await Promise.all(
    names.map(async (name) => ({ name, ...(await checkEngine(name, policy, process.env)) })),
  );
  const working = checks.filter((check) => check.ok).map(({ name }) => name);
  return [
    ...checks.map((check) => (check.ok ? ok : note)('Engines', check.message)),
    ...reviewRows(policy, working),
  ];
}

function closingLines(repository: Repository, problems: Row[], triedSuites: boolean): string[] {
  const { green, red } = stdout.colors;
  const next = problems.find((row) => row.next)?.next;
  if (problems.length > 0)
    return [red(`${plural(problems.length, 'problem')}.`), ...(next ? [nextLine(repository, next)] : [])];
  const untried = triedSuites ? 'engine logins' : 'engine logins, and the suites (--suites does)';
  return [`${green('The gate is ready.')} Not tried: ${untried}.`];
}
