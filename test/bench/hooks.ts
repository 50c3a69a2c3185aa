import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onFeature } from '../support/project.ts';
import { until } from '../support/sandbox.ts';
import { importCommits, QUICK_SUITE } from './fixtures.ts';
import { drained, gatePath } from '../support/hooked.ts';
import { medians, ms, report, timed, TOOLS } from './measure.ts';

const MODULES = join(TOOLS, 'peers/node_modules');

/** One do-nothing hook on an event for each peer, installed as its own docs say. */
const MANAGERS = {
  none: () => 'true',
  husky: (repo, event) => repo.write({ [`.husky/${event}`]: 'true\n' }) && `${MODULES}/.bin/husky`,
  lefthook: (repo, event) =>
    repo.write({ 'lefthook.yml': { [event]: { commands: { nothing: { run: 'true' } } } } }) &&
    `${MODULES}/.bin/lefthook install`,
  prek: (repo, event) => {
    const hooks = [
      {
        id: 'nothing',
        name: 'nothing',
        entry: 'true',
        language: 'system',
        always_run: true,
        pass_filenames: false,
      },
    ];
    repo.write({ '.pre-commit-config.yaml': { repos: [{ repo: 'local', hooks }] } });
    return `${MODULES}/.bin/prek install --hook-type ${event}`;
  },
  tegate: () => 'tegate-hooks install',
};

function managed(event) {
  execFileSync('sh', [join(import.meta.dirname, 'install.sh')], { stdio: ['ignore', 2, 2] });
  return Object.entries(MANAGERS).map(([name, configure]) => {
    const { repo, reviewers } = onFeature({ policy: QUICK_SUITE });
    const command = configure(repo, event);
    repo.commit();
    timed(repo, ['sh', '-c', command]);
    return { name, repo, reviewers };
  });
}

/** Each commit finds no worker, so it pays for starting one; the next sample waits until that has gone. */
export async function commit() {
  const samplers = managed('pre-commit').map(({ name, repo }) => [
    name,
    async (round) => {
      repo.write({ 'a.txt': `${round}` }).git('add', '.');
      await sleep(30);
      const elapsed = timed(repo, ['git', 'commit', '--quiet', '-m', 'Change']);
      await drained(repo);
      await until(() => !fs.existsSync(gatePath(repo, 'queue/worker.lock')));
      await sleep(50);
      return elapsed;
    },
  ]);
  const { none, ...times } = await medians(41, Object.fromEntries(samplers));
  const { tegate, ...peers } = Object.fromEntries(
    Object.entries(times).map(([name, time]) => [name, time - none]),
  );
  const goal = process.env.TEGATE_TEST_GIT ? 0.75 : 0.5;
  report(
    'Time added to `git commit`, over the best peer',
    tegate / Math.min(...Object.values(peers)),
    goal,
    `added: ${ms({ tegate, ...peers })}`,
  );
}

/** A rebase runs no pre-commit hook, so here the peers have a post-commit hook, as the gate does. */
export async function rebase() {
  const projects = managed('post-commit');
  const queued = [];
  const samplers = projects.map(({ name, repo }) => [
    name,
    async (round) => {
      importCommits(repo, [`topic-${round}`], 'feature', 100, (index) => ({ [`file-${index}`]: `${round}` }));
      importCommits(repo, [`onto-${round}`], 'feature', 1, () => ({ other: `${round}` }));
      repo.git('checkout', '--quiet', `topic-${round}`);
      const started = performance.now();
      const { code, output } = repo.run(['git', 'rebase', '--quiet', `onto-${round}`]);
      const elapsed = performance.now() - started;
      if (code !== 0 || !fs.existsSync(join(repo.path, 'other'))) throw new Error(output);
      if (name === 'tegate') queued.push(output.match(/queued/g)?.length ?? 0);
      await drained(repo);
      return elapsed;
    },
  ]);
  const times = await medians(5, Object.fromEntries(samplers));
  report('Rebase of 100 commits, over lefthook', times.tegate / times.lefthook, 1, ms(times));
  report('Jobs queued by that rebase', Math.max(...queued), 1);
}
