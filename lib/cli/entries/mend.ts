import { ensureCarriers } from '../../install/carriers/index.ts';
import { messageOf } from '../../system/errors.ts';
import { openRepository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { stderr } from '../terminal.ts';

try {
  const mended = ensureCarriers(openRepository());
  if (mended) stderr.print(`tegate: ${mended}`);
} catch (error) {
  // In an agent's sandbox, the git folder may be read-only.
  stderr.print(`tegate: could not check the hooks: ${printable(messageOf(error))}`);
}
