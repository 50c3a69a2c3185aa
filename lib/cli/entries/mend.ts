import { ensureCarriers } from '../../install/carriers/index.ts';
import { openRepository } from '../../system/repository.ts';
import { EXIT } from '../exit-codes.ts';
import { runMain } from '../run-main.ts';
import { stderr } from '../terminal.ts';

runMain(() => {
  const mended = ensureCarriers(openRepository());
  if (mended) stderr.print(`tegate: ${mended}`);
  return Promise.resolve(EXIT.done);
});
