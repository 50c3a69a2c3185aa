import { readFileSync } from 'node:fs';
import type { LandingRequest } from '../../landing/load.ts';
import { GateError } from '../../system/errors.ts';
import { readObjects } from '../../system/git-objects.ts';
import { splitLines } from '../../system/git.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { applyGate, gateLines, isAllowed } from '../gate.ts';
import { stderr } from '../terminal.ts';

/** Judges the ids on stdin, never HEAD. */
export async function prePush(remote: string): Promise<ExitCode> {
  const repository = openRepository();
  const judgements = await applyGate(repository, 'push', pushedTips(repository, readFileSync(0, 'utf8')));
  stderr.print(...gateLines(repository, 'push', judgements));
  if (!isAllowed(judgements)) return EXIT.blocked;
  const toPublish = judgements.filter(({ landing }) => !landing.free && landing.policy.policy?.publish);
  if (toPublish.length === 0) return EXIT.done;
  return (await import('../commands/publish.ts')).publishAheadOfPush(repository, remote, toPublish);
}

/** The commit at the tip of each pushed branch and tag. Deletions and other refs need no evidence. */
function pushedTips(repository: Repository, input: string): LandingRequest[] {
  const updates = splitLines(input).flatMap((line) => {
    // The first field is the revision as it was typed, which may hold spaces.
    const [, id, ref] = / ([0-9a-f]+) (\S+) [0-9a-f]+$/.exec(line) ?? [];
    if (!id || !ref)
      throw new GateError('no_answer', `git sent a line that the hook cannot read: ${line}`, 'git --version');
    const [, kind, into] = /^refs\/(heads|tags)\/(.+)$/.exec(ref) ?? [];
    return into && /[^0]/.test(id) ? [{ id, into, isTag: kind === 'tags' }] : [];
  });
  const peeled = readObjects(
    repository,
    updates.filter(({ isTag }) => isTag).map(({ id }) => `${id}^{commit}`),
  );
  return updates.flatMap(({ id, into, isTag }) => {
    // A tag may point at a blob or a tree, which lands no commit.
    const commit = isTag ? peeled.get(`${id}^{commit}`)?.id : id;
    return commit ? [{ commit, into }] : [];
  });
}
