import { readyProject } from './fixtures.ts';
import { bareNode, medians, ms, peakMemory, report, scaled, timed } from './measure.ts';

/** The hooks as git calls them, shims included. */
function hookCalls({ repo, commit }) {
  const zero = '0'.repeat(40);
  repo.git('checkout', '--quiet', 'main');
  repo.write({ '../push': `refs/heads/feature ${commit} refs/heads/feature ${zero}\n` });
  const hook = (event) => [
    'sh',
    '-c',
    `tegate_dir=$PWD/.git/tegate; . "$tegate_dir/runtime/hooks/${event}.sh"`,
    event,
  ];
  return {
    push: [[...hook('pre-push'), 'origin', 'url'], { input: repo.read('../push') }],
    merge: [
      [...hook('reference-transaction'), 'prepared'],
      { input: `${zero} ${commit} ORIG_HEAD\n`, env: { [`GITHEAD_${commit}`]: 'feature' } },
    ],
    check: [['tegate-hooks', 'check', 'feature']],
  };
}

export async function decision() {
  const size = { commits: scaled(50_000), files: scaled(20_000), records: scaled(10_000) };
  const rules = [{ paths: ['src/**'], required_suites: ['unit'] }];
  const projects = {
    small: await readyProject(),
    large: await readyProject(size),
    ruled: await readyProject({ ...size, policy: { rules } }),
  };
  const calls = Object.fromEntries(
    Object.entries(projects).map(([name, project]) => [name, hookCalls(project)]),
  );
  const label = `${size.commits} commits, ${size.files} files, ${size.records} records`;
  for (const action of ['push', 'merge', 'check']) {
    // `check` also pays for parsing arguments and for looking at the hooks.
    const goal = action === 'check' ? null : 3;
    const samplers = Object.entries(projects).map(([name, { repo }]) => [
      name,
      () => timed(repo, ...calls[name][action]),
    ]);
    const { node, small, large, ruled } = await medians(31, {
      node: bareNode(projects.small.repo),
      ...Object.fromEntries(samplers),
    });
    report(`Decision of ${action}, over \`node -e 0\``, small / node, goal, ms({ [action]: small, node }));
    report(`The same with ${label}, over the small case`, large / small, 1.2, ms({ large, small }));
    report('That with `rules`, over `node -e 0`', ruled / node, goal, ms({ ruled }));
  }
  report(
    'Peak memory of the large push decision, MB',
    peakMemory(projects.ruled.repo, ...calls.ruled.push),
    100,
  );
}
