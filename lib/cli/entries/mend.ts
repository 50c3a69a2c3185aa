import { ensureCarriers, type Lapse } from '../../install/carriers/index.ts';
import { openRepository } from '../../system/repository.ts';
import { EXIT } from '../exit-codes.ts';
import { runMain } from '../run-main.ts';
import { stderr } from '../terminal.ts';

const NOTICES: Record<Lapse, string> = {
  'switched-off': 'the hooks had been switched off, by another tool or a move; they are on again.',
  'older-git': 'this git ignores hooks in the config, so it now has hook files too.',
};

runMain(() => {
  const lapse = ensureCarriers(openRepository());
  if (lapse) stderr.print(`tegate: ${NOTICES[lapse]}`);
  return Promise.resolve(EXIT.done);
});
