import { posix } from 'node:path';
import { readPackage, type NodePackage, type NodeProject } from '../../suites/checkout/projects/node.ts';
import { isSample, mayBeProject, type ProjectFiles } from '../../suites/checkout/projects/project-files.ts';
import type { DetectedSuite } from './detected-suite.ts';
import { recogniseRunner } from './recognise-runner.ts';
import { reachedSteps, stepsOf, stepsOfScript, withoutCalls } from './script-steps.ts';
import { testCommand } from './test-command.ts';

const TEST_SCRIPTS = ['test', 'test:unit', 'test:ci', 'test:run', 'tests', 'unit', 'spec'];
const DOES_NOTHING = /^(echo\b[^|;&]*(; *exit \d)?|exit \d+|true|:)$/;
const RUNS_WORKSPACES =
  /\b(turbo|lerna|nx|wsrun)\b|\byarn workspaces?\b|\bpnpm\b.* (-r|--recursive|--filter|-F)\b|\bnpm\b.* (--workspaces?|-ws?)\b/;
// What serves the majors that are older than a runner's probe.
const PROBES = [
  { tool: 'mocha', since: 7, before: 'tap' },
  { tool: 'jest', since: 27, before: 'exit-code' },
] as const;
const OTHER_FOLDER = /(?:\bcd|--prefix|--cwd|--dir|-C)[ =](\.?\/?\w[\w./-]*)/g;
// A task runner's cache would replay an old run, and Turborepo hides the probes' variables from its tasks.
const TASK_RUNNERS: [RegExp, Record<string, string>][] = [
  [/\bturbo\b/, { TURBO_ENV_MODE: 'loose', TURBO_FORCE: 'true' }],
  [/\b(nx|lerna)\b/, { NX_SKIP_NX_CACHE: 'true', NX_DAEMON: 'false' }],
];

export function nodeSuites(files: ProjectFiles, project: NodeProject): DetectedSuite[] {
  const [top] = suiteOf(files, project, project);
  const members = project.members
    .filter(({ folder }) => !isSample(folder))
    .flatMap((member) => suiteOf(files, project, member));
  if (!top) return members;
  const steps = testSteps(project).join('\n');
  // A script that only hands over to packages with suites of their own would run their tests twice.
  const handsOver = [...steps.matchAll(OTHER_FOLDER)].some(
    ([, name = '']) =>
      mayBeProject(posix.join(project.folder, name)) &&
      testScript(readPackage(files, posix.join(project.folder, name)).scripts),
  );
  if (handsOver && !top.tool) return members;
  if (!RUNS_WORKSPACES.test(steps) || members.length === 0) return [top];
  // One command can stand for the members only if a probe sees each of them as it is.
  const probed = members.every(
    ({ runner, run }) => runner === 'auto' && run.startsWith(project.program) && !run.includes(' exec '),
  );
  if (!probed)
    return top.runner === 'auto' ? [top, ...members.filter(({ runner }) => runner === 'tap')] : members;
  const env = Object.fromEntries(
    TASK_RUNNERS.flatMap(([pattern, values]) => (pattern.test(steps) ? Object.entries(values) : [])),
  );
  const tool = [...new Set([top, ...members].flatMap((suite) => suite.tool ?? []))].join(', ');
  return [{ ...top, runner: 'auto', tool, env }];
}

/** Every command that the package's test script reaches. */
export function testSteps({ scripts }: NodePackage): string[] {
  const name = testScript(scripts);
  return name ? reachedSteps(scripts, stepsOfScript(scripts, name)) : [];
}

const testScript = (scripts: NodePackage['scripts']): string | undefined =>
  TEST_SCRIPTS.find((name) => stepsOf(scripts[name] ?? '').some((step) => !DOES_NOTHING.test(step)));

function suiteOf(files: ProjectFiles, project: NodeProject, owner: NodePackage): DetectedSuite[] {
  const { folder, scripts } = owner;
  const name = testScript(scripts);
  if (!name) return [];
  const found = recogniseRunner(
    files,
    folder,
    testSteps(owner).map((step) => withoutCalls(scripts, step)),
  );
  const version = /^[~^]?(\d+)\b/.exec(
    { ...project.dependencies, ...owner.dependencies }[found.tool ?? ''] ?? '',
  )?.[1];
  const old = PROBES.find(({ tool, since }) => tool === found.tool && Number(version) < since);
  const { tool, runner } = old ? { tool: `${old.tool} ${version}`, runner: old.before } : found;
  return [{ kind: 'node', folder, run: testCommand(project, owner, name, runner === 'tap'), runner, tool }];
}
