import { currentBranch, openRepository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { applyGate, gateLines, isAllowed } from '../gate.ts';
import { stderr } from '../terminal.ts';

/** Judges each commit being merged, which git names in a `GITHEAD_<id>` variable. */
export async function merge(): Promise<ExitCode> {
  const repository = openRepository();
  const into = currentBranch(repository);
  const commits = Object.keys(process.env).flatMap((name) => /^GITHEAD_([0-9a-f]+)$/.exec(name)?.[1] ?? []);
  const judgements = await applyGate(
    repository,
    'merge',
    into ? commits.map((commit) => ({ commit, into })) : [],
  );
  stderr.print(...gateLines(repository, 'merge', judgements));
  return isAllowed(judgements) ? EXIT.done : EXIT.blocked;
}
