import { readFileSync } from 'node:fs';
import { parseUpdates, pushedTips } from '../../landing/ref-updates.ts';
import { openRepository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { applyGate, gateLines, isAllowed } from '../gate.ts';
import { stderr } from '../terminal.ts';

// The first field is the revision as it was typed, which may hold spaces.
const LINE = / (?<id>[0-9a-f]+) (?<ref>[^ ]+) (?<old>[0-9a-f]+)$/;

/** Judges the ids on stdin, never HEAD. */
export async function prePush(remote: string): Promise<ExitCode> {
  const repository = openRepository();
  const tips = pushedTips(repository, parseUpdates(readFileSync(0, 'utf8'), LINE));
  const judgements = await applyGate(repository, 'push', tips);
  stderr.print(...gateLines(repository, 'push', judgements));
  if (!isAllowed(judgements)) return EXIT.blocked;
  const toPublish = judgements.filter(({ landing }) => !landing.free && landing.policy.policy?.publish);
  // `git push .` only moves a local branch.
  if (toPublish.length > 0 && remote !== '.')
    await (await import('../commands/publish.ts')).publishAheadOfPush(repository, remote, toPublish);
  return EXIT.done;
}
