import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Suite } from '../../model/policy.ts';
import { detectedSetup, detectProjects } from '../../suites/checkout/projects/detect-projects.ts';
import { inFolder, ProjectFiles } from '../../suites/checkout/projects/project-files.ts';
import { readFileAt } from '../../system/git-objects.ts';
import { gitAsync, splitNul } from '../../system/git.ts';
import type { DetectedSuite } from './detected-suite.ts';
import { nodeBuild } from './node-build.ts';
import { nodeSuites } from './node-suites.ts';
import { cargoSuites, goSuite, looseSuites, pythonSuite } from './other-suites.ts';

export interface StarterSuite {
  name: string;
  run: string;
  runner: Suite['runner'];
  env: Record<string, string>;
  /** What runs the tests, and how strong its evidence is. */
  note: string;
}

export interface DetectedPolicy {
  suites: StarterSuite[];
  setup: string | null;
  build: string | null;
  /** Whole sentences on what the user still has to supply. */
  missing: string[];
}

const NEEDED_PROGRAM = /(?:^|[( ])(uv|poetry|pipenv|python3|go|cargo|make) /g;

export async function detectPolicy(root: string, env: NodeJS.ProcessEnv): Promise<DetectedPolicy> {
  const files = await workingFiles(root, env);
  const projects = detectProjects(files);
  const found = [
    ...projects.node.flatMap((project) => nodeSuites(files, project)),
    ...projects.python.map((project) => pythonSuite(files, project, projects.python)),
    ...projects.go.map(goSuite),
    ...projects.cargo.flatMap((project) => cargoSuites(files, project)),
  ];
  const suites = named(found.length > 0 ? found : looseSuites(files));
  const setup = detectedSetup(projects);
  const build = projects.node.flatMap((project) => nodeBuild(files, project) ?? []).join(' && ') || null;
  const commands = [setup, ...suites.map(({ run }) => run)].join(' ');
  const programs = new Set([...commands.matchAll(NEEDED_PROGRAM)].map(([, name = '']) => name));
  const missing = [
    ...(suites.length === 0 ? ['No test command was found. Name one under "suites" in tegate.yaml.'] : []),
    ...[...programs]
      .filter((name) => !files.findProgram(name))
      .map((name) => `The tests need ${name}, which is not on PATH.`),
  ];
  return { suites, setup, build, missing };
}

/** Untracked files count, since the first commit may still be to come. */
async function workingFiles(root: string, env: NodeJS.ProcessEnv): Promise<ProjectFiles> {
  const place = { cwd: root, env };
  const listing = [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--exclude=node_modules',
    '--exclude=.venv',
  ];
  const paths = new Set(splitNul((await gitAsync(place, listing)).stdout.toString()));
  // A sparse checkout has some files only in the index.
  const read = (path: string): Buffer =>
    existsSync(join(root, path))
      ? readFileSync(join(root, path))
      : (readFileAt(place, ':0', path) ?? Buffer.alloc(0));
  return new ProjectFiles([...paths].sort(), read, env.PATH);
}

function named(suites: DetectedSuite[]): StarterSuite[] {
  const taken = new Set<string>();
  return suites.map((suite) => {
    const { kind, folder, run, runner, env = {} } = suite;
    const place =
      posix
        .basename(folder)
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join('-') ?? '';
    const sharesFolder = suites.some((other) => other !== suite && other.folder === folder);
    const stem = [place, sharesFolder ? kind : ''].filter(Boolean).join('-') || 'unit';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    return { name, run: inFolder(folder, run), runner, env, note: noteOn(suite) };
  });
}

function noteOn({ runner, tool }: DetectedSuite): string {
  if (!tool) return 'no test runner recognised: only the exit code counts, and tests are uncounted';
  if (runner === 'exit-code')
    return `${tool} is too old to observe: only the exit code counts, and tests are uncounted`;
  return runner === 'auto' ? tool : `${tool}, counted from its TAP output: weaker evidence than a probe's`;
}
