import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import fc from 'fast-check';
import * as independentGit from 'isomorphic-git';
import { queued } from '../support/hooked.ts';
import { isRunning } from '../support/processes.ts';
import { codesOf, onFeature, POLICY, testFile } from '../support/project.ts';
import { Folder, Sandbox, until } from '../support/sandbox.ts';

// TEGATE_FAULT_KILLS=200 gives the long version.
const KILLS = Number(process.env.TEGATE_FAULT_KILLS ?? 8);
const REPOSITORIES = 4;
const SEED = 5;

/** An installed project whose setup, suite and reviewer each leave a child running, and note it. */
function start(suite = {}) {
  const sandbox = new Sandbox();
  const pids = join(sandbox.root, 'pids');
  const litter = `sleep 600 >/dev/null 2>&1 & echo $! >> ${pids}`;
  const policy = {
    setup: litter,
    suites: { unit: { run: `${litter}; ${POLICY.suites.unit.run}`, ...suite } },
    review: { daily_limit: 1000 },
  };
  const { repo, reviewers } = onFeature({ sandbox, policy });
  reviewers.script('codex', { rejectIf: 'planted-flaw', sh: litter, delayMs: 200 });
  expect(repo.gate('install').code).to.equal(0);
  const inQueue = (name) => join(repo.path, '.git/tegate/queue', name);
  const settle = async () => {
    await until(() => !fs.existsSync(inQueue('worker.lock')), 'the lock to go');
    const started = fs.readFileSync(pids, 'utf8').trim().split('\n').map(Number);
    await until(() => !started.some(isRunning), 'the children to go');
    fs.writeFileSync(pids, '0\n');
    const scratch = fs.readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith('tegate'));
    expect([...queued(repo, 'tickets'), ...queued(repo, 'jobs'), ...scratch]).to.eql([]);
  };
  const workerPid = () => Number(repo.sh(`cat ${inQueue('worker.pid')}`).stdout);
  return { repo, reviewers, settle, workerPid };
}

/** The user's refs, index and files, as a reader other than git sees them. */
async function userState(repo) {
  const at = { fs, dir: repo.path };
  const refs = await independentGit.listRefs({ ...at, filepath: 'refs' });
  return {
    refs: await Promise.all(
      refs.map(async (ref) => [ref, await independentGit.resolveRef({ ...at, ref: `refs/${ref}` })]),
    ),
    index: fs.readFileSync(join(repo.path, '.git/index'), 'hex'),
    files: ['a', 'untracked'].map((name) => repo.read(name)),
  };
}

const CHANGES = {
  good: (round) => ({ a: `${round}` }),
  failing: (round) => ({ a: `${round}`, 'test/b.test.js': testFile(['fails', 'throw new Error()']) }),
  rejected: (round) => ({ a: `planted-flaw ${round}` }),
};

describe('faults', function () {
  this.timeout(120_000 + KILLS * 10_000);

  it(`survives SIGKILL of the worker at ${KILLS} random points`, async () => {
    const plan = fc.record({
      kind: fc.constantFrom(...Object.keys(CHANGES)),
      delayMs: fc.noBias(fc.nat(1200)),
    });
    const plans = fc.sample(plan, { seed: SEED, numRuns: KILLS * 20 });
    let kills = 0;
    const torment = async ({ repo, settle, workerPid }) => {
      while (kills < KILLS) {
        const round = plans.length;
        const { kind, delayMs } = plans.pop();
        repo.git('checkout', '--quiet', '--force', '-b', `round-${round}`, 'main');
        repo.commit(CHANGES[kind](round));
        repo.write({ a: 'edited', untracked: 'kept' });
        const before = await userState(repo);
        await sleep(delayMs);
        const pid = workerPid();
        if (pid && repo.run(['kill', '-9', String(pid)]).code === 0) kills += 1;

        if (kind !== 'good') expect((await repo.start(['tegate-hooks', 'check'])).code).to.not.equal(0);
        const { code, output } = await repo.start(['tegate-hooks', 'wait']);
        expect(code, `${kind}, killed after ${delayMs} ms:\n${output}`).to.equal(kind === 'good' ? 0 : 1);
        await settle();
        expect(await userState(repo)).to.eql(before);
      }
    };
    await Promise.all(Array.from({ length: REPOSITORIES }, () => start()).map(torment));
  });

  it('takes commits from 8 worktrees at once', async () => {
    const { repo, settle } = start();
    const worktrees = Array.from({ length: 8 }, (_, index) => {
      repo.git('worktree', 'add', '--quiet', '-b', `side-${index}`, `../side-${index}`);
      return new Folder(repo.sandbox, join(repo.path, `../side-${index}`)).write(
        CHANGES[index % 4 ? 'good' : 'failing'](index),
      );
    });
    await Promise.all(
      worktrees.map((worktree) => worktree.start(['sh', '-c', 'git add . && git commit -m Change'])),
    );
    await until(() => repo.gateJson('status').json.branches.every(({ state }) => state !== 'running'));
    await settle();
    expect(worktrees.map((worktree) => worktree.gate('check').code)).to.eql([1, 0, 0, 0, 1, 0, 0, 0]);
  });

  it('gives no answer for a suite that hangs', async () => {
    const { repo, settle } = start({ timeout: '3s' });
    repo.commit({ 'test/b.test.js': testFile(['hangs', 'for (;;);']) });
    const result = repo.gateJson('wait');
    expect([result.code, codesOf(result)]).to.eql([3, ['timeout']]);
    await settle();
  });

  it('never allows a bad commit whose records are cut short or swapped with a good one’s', async () => {
    const { repo, settle } = start();
    const [good, ...bad] = Object.entries(CHANGES).map(([kind, change]) => {
      repo.git('checkout', '--quiet', '-b', kind, 'main');
      const commit = repo.commit(change(1));
      repo.gate('wait');
      return commit;
    });
    await settle();
    const folderOf = (commit) => join(repo.path, '.git/tegate/records', commit);
    const recordsOf = (commit) => fs.readdirSync(folderOf(commit)).filter((name) => name.endsWith('.json'));
    for (const commit of bad) {
      for (const name of recordsOf(commit)) fs.truncateSync(join(folderOf(commit), name), 60);
      expect(repo.gate('check', commit).code).to.not.equal(0);
      for (const name of recordsOf(good))
        fs.copyFileSync(join(folderOf(good), name), join(folderOf(commit), name));
      expect(repo.run(['git', 'push', 'origin', `${commit}:refs/heads/x`]).code).to.equal(1);
      expect(repo.gate('run', commit).code).to.equal(1);
    }
  });
});
