import { Sandbox } from '../support/sandbox.ts';
import { readyProject } from './fixtures.ts';
import { drained } from '../support/hooked.ts';
import { medians, ms, report, scaled, timed } from './measure.ts';

const exitCode = (run) => ({ suites: { unit: { run, runner: 'exit-code' } } });

export async function verdict() {
  for (const files of [0, scaled(20_000)]) {
    const { repo, reviewers } = await readyProject({
      commits: files && 10,
      files,
      policy: exitCode('sleep 5'),
    });
    reviewers.script('codex', { delayMs: 5000 });
    const { gate } = await medians(3, {
      gate: async (round) => {
        repo.write({ 'change.txt': `${round}` }).git('add', 'change.txt');
        const elapsed = timed(repo, ['sh', '-c', 'git commit -qm Change && tegate-hooks wait']);
        await drained(repo);
        return elapsed;
      },
    });
    report(
      `Commit to verdict, ${files || 'few'} files, over a 5 s suite and a 5 s review in sequence`,
      gate / 10_000,
      0.55,
      ms({ gate }),
    );
  }
}

export async function burst() {
  const notes = new Sandbox().folder('notes');
  const { repo, reviewers } = await readyProject({ policy: exitCode(`sleep 1; echo >> ${notes.path}/runs`) });
  notes.write({ runs: '' });
  const before = reviewers.calls().length;
  timed(repo, [
    'sh',
    '-c',
    'for i in $(seq 20); do echo $i > change.txt; git commit -qam Change; sleep 0.1; done; tegate-hooks wait',
  ]);
  report('Completed test runs in a burst of 20 commits', notes.read('runs').length, 2);
  report('Reviews in that burst', reviewers.calls().length - before, 2);
}
