import { stringify } from 'yaml';
import type { ReviewMode } from '../model/policy.ts';
import { printable } from '../system/text.ts';
import { detectPolicy, type DetectedPolicy, type StarterSuite } from './detect/detect-policy.ts';

export interface StarterRequest {
  root: string;
  defaultBranch: string;
  /** Names or globs. */
  releaseBranches: string[];
  builder?: string;
  reviewMode?: ReviewMode;
  /** Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface StarterPolicy extends DetectedPolicy {
  text: string;
}

/** A short, commented `tegate.yaml` for the projects in a worktree. Without a suite it is invalid until edited. */
export async function starterPolicy(request: StarterRequest): Promise<StarterPolicy> {
  const { root, defaultBranch, releaseBranches, builder, reviewMode, env = process.env } = request;
  const detected = await detectPolicy(root, env);
  const { suites, setup, build } = detected;
  const branches = [...new Set([defaultBranch, ...releaseBranches])].map(asGlob);
  const sections = [
    ['# What a commit needs before it is merged or pushed. After an edit, try: npx tegate-hooks doctor'],
    ['# Merges into these branches are gated. So is every push.', `protected: ${inline(branches)}`],
    [
      '# Tests run in a clean checkout of the commit. Its dependencies are detected and installed.',
      setup ? `# setup: ${printable(inline(setup))}` : '# setup: ./scripts/install-dependencies.sh',
      build ? `build: ${inline(build)}` : '# build: npm run build  # before the suites, on every commit',
      '# copy: [.env]  # ignored files that the tests need',
    ],
    suites.length > 0 ? ['suites:', ...suites.flatMap(suiteLines)] : EXAMPLE_SUITE,
    builder
      ? [
          '# Who is taken to have built a commit that shows no sign of its engine.',
          `builder: ${inline(builder)}`,
        ]
      : [],
    reviewMode ? ['review:', `  mode: ${inline(reviewMode)}  # different-engine, same-engine or off`] : [],
  ];
  const text = sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
  return { ...detected, text };
}

const EXAMPLE_SUITE = [
  '# No test command was found. Name at least one suite: until then, nothing can pass.',
  '# suites:',
  '#   unit:',
  '#     run: make test',
  '#     runner: auto  # mocha, jest, vitest, node:test, pytest, go, cargo; else junit, tap or exit-code',
];

function suiteLines({ name, run, runner, env, note }: StarterSuite): string[] {
  return [
    `  ${inline(name)}:  # ${note}`,
    `    run: ${inline(run)}`,
    ...(runner === 'auto' ? [] : [`    runner: ${runner}`]),
    ...(Object.keys(env).length > 0 ? [`    env: ${inline(env)}`] : []),
  ];
}

/** A value on one line, quoted wherever YAML would read it as something else. */
function inline(value: unknown): string {
  const options = {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
  } as const;
  const text = stringify(value, options).trimEnd();
  return text.includes('\n') ? JSON.stringify(value) : text;
}

// A branch name may hold these, but never `*`, `?` or `[`, so a glob stays one.
const asGlob = (branch: string): string => branch.replace(/[(){}!|"+]/g, '\\$&');
