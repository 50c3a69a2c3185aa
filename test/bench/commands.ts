import { join } from 'node:path';
import { project } from '../support/project.ts';
import { Folder, projectRoot } from '../support/sandbox.ts';
import { addNotes } from '../support/team.ts';
import { readyProject, importCommits } from './fixtures.ts';
import { bareNode, medians, ms, peakMemory, report, scaled, timed } from './measure.ts';

async function overNode(repo, title, goal, sample) {
  const times = await medians(9, { gate: sample, node: bareNode(repo) });
  report(`${title}, over \`node -e 0\``, times.gate / times.node, goal, ms(times));
}

const command =
  (repo, ...args) =>
  () =>
    timed(repo, ['tegate-hooks', ...args]);

export async function commands() {
  const { repo } = await readyProject({ policy: { publish: true } });
  await overNode(repo, '`install` in a new project', 10, () => {
    const fresh = project({
      files: { 'tegate.yaml': null, 'package.json': { scripts: { test: 'node --test' } } },
    });
    return command(fresh, 'install')();
  });
  for (const args of [
    '--help',
    'install',
    'wait',
    'run',
    'show',
    'show --format html',
    'publish',
    'verify main..HEAD',
    'doctor',
  ]) {
    await overNode(repo, `\`${args}\``, null, command(repo, ...args.split(' ')));
  }

  const branches = Array.from({ length: scaled(200) }, (_, index) => `topic-${index}`);
  importCommits(repo, branches, 'main', 3, (index, branch) => ({ [`${branch}.txt`]: `${index}` }));
  await overNode(repo, `\`status\` with ${branches.length} branches`, 10, command(repo, 'status'));
}

export async function verify() {
  const records = scaled(10_000);
  const onServer = async (count) => {
    const { repo } = await readyProject({ policy: { publish: true } });
    const server = new Folder(repo.sandbox, `${repo.path}.git`);
    repo.git('push', '--quiet', 'origin', 'feature');
    addNotes(server, count, (commit) => JSON.stringify({ version: 1, commit, records: [] }));
    return command(server, 'verify', 'main..feature');
  };
  const times = await medians(15, { few: await onServer(10), many: await onServer(records) });
  report(`\`verify\` with ${records} published notes, over 10`, times.many / times.few, null, ms(times));
}

/** A third of the tests are filtered out and approved by the policy, so the packet has to list them. */
export async function packet() {
  const tests = scaled(100_000);
  // mocha slows down with the square of a suite's size, so there are a thousand tests in each.
  const thousand = "for (let i = 0; i < 1000; i += 1) it((i % 3 ? 'quick ' : 'stress ') + i, () => {});";
  const sources = {
    'test/a.test.js': `for (let n = 0; n < ${tests / 1000}; n += 1) describe('part ' + n, () => { ${thousand} });\n`,
  };
  const run = `${join(projectRoot, 'node_modules/.bin/mocha')} --reporter dot --grep quick`;
  const { repo } = await readyProject({
    sources,
    policy: { suites: { unit: { run } }, allowed_omissions: [{ kind: 'deselected' }] },
  });
  await overNode(repo, `\`check\` with ${tests} tests`, null, command(repo, 'check'));
  for (const format of ['text', 'json', 'yaml', 'md', 'html']) {
    await overNode(
      repo,
      `\`show --format ${format}\` with ${tests} tests`,
      10,
      command(repo, 'show', '--format', format),
    );
  }
  report(
    'Peak memory of that `show --format yaml`, MB',
    peakMemory(repo, ['tegate-hooks', 'show', '--format', 'yaml']),
    null,
  );
}
