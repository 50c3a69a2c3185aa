import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { judgeReceive } from '../../landing/receive.ts';
import { parseUpdates } from '../../landing/ref-updates.ts';
import { openRepository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { gateLines, isAllowed } from '../gate.ts';
import { stderr } from '../terminal.ts';

const LINE = /^(?<old>[0-9a-f]+) (?<id>[0-9a-f]+) (?<ref>[^ ]+)$/;

/** Judges a push on the server. Git takes all of its refs or none. */
export async function preReceive(): Promise<ExitCode> {
  const repository = openRepository();
  const updates = parseUpdates(readFileSync(0, 'utf8'), LINE);
  // The reader is in a clone, where the server's copies of the command, on its PATH or in its runtime, are of no use.
  const { judgements, notices } = await judgeReceive(repository, updates).finally(
    () => (process.env.PATH = ''),
  );
  const afar = { ...repository, gateDir: devNull };
  stderr.print(
    ...notices.map((notice) => `tegate: ${printable(notice)}`),
    ...gateLines(afar, 'push', judgements),
  );
  return isAllowed(judgements) ? EXIT.done : EXIT.blocked;
}
