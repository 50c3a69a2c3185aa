import fs from 'node:fs';
import { join } from 'node:path';
import { drained } from '../support/hooked.ts';
import { codesOf, land, onFeature } from '../support/project.ts';

export const QUICK_SUITE = {
  suites: { unit: { run: 'true', runner: 'exit-code' } },
  review: { daily_limit: 100_000 },
};

/** Adds commits to a branch without hooks. `filesOf(index)` gives each one's files. */
export function importCommits(repo, branches, from, count, filesOf) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const parent = repo.git('rev-parse', from);
  const started = Math.floor(Date.now() / 1000);
  const stream = branches.flatMap((branch) =>
    Array.from({ length: count }, (_, index) => {
      const files = Object.entries(filesOf(index, branch)).map(
        ([path, text]) => `M 100644 inline ${path}\n${data(text)}`,
      );
      const header = `commit refs/heads/${branch}\ncommitter Test <test@example.invalid> ${started - count + index} +0000\n`;
      return `${header}${data(`Change ${index}`)}${index === 0 ? `from ${parent}\n` : ''}${files.join('')}`;
    }),
  );
  const { code, output } = repo.run(
    ['git', '-c', 'core.hooksPath=/dev/null', 'fast-import', '--quiet', '--force'],
    { input: stream.join('') },
  );
  if (code !== 0) throw new Error(output);
}

/** An installed project with that much trusted history, and one commit on `feature` that is ready. */
export async function readyProject({ commits = 0, files = 0, records = 0, policy = {}, sources = {} } = {}) {
  const { repo, reviewers } = onFeature({ policy: { ...QUICK_SUITE, ...policy }, files: sources });
  if (commits > 0) {
    const path = (index) => `src/${index % 200}/file-${index % files}.txt`;
    const all = Object.fromEntries(Array.from({ length: files }, (_, index) => [path(index), `${index}\n`]));
    importCommits(repo, ['main'], 'main', commits, (index) =>
      index === 0 ? all : { 'history.txt': `${index}\n` },
    );
    repo.git('reset', '--quiet', '--hard', 'main');
    repo.git('clone', '--quiet', '--bare', '--shared', '.', '../large.git');
    repo.git('remote', 'set-url', 'origin', '../large.git');
    land(repo);
    repo.git('fetch', '--quiet');
  }
  repo.gate('install');
  const commit = repo.commit({ 'change.txt': 'a\n' });
  const result = repo.gateJson('run');
  if (result.code !== 0) throw new Error(`The fixture is not ready: ${codesOf(result)}`);
  await drained(repo);

  const store = join(repo.path, '.git/tegate/records');
  const own = fs.readdirSync(join(store, commit)).filter((name) => name.endsWith('.json'));
  for (const other of records > 0
    ? repo.git('rev-list', `--max-count=${records}`, 'main~').split('\n')
    : []) {
    fs.mkdirSync(join(store, other), { recursive: true });
    for (const name of own)
      fs.writeFileSync(
        join(store, other, name),
        fs.readFileSync(join(store, commit, name), 'utf8').replaceAll(commit, other),
      );
  }
  return { repo, reviewers, commit };
}
