import { removeCarriers } from '../../install/carriers/index.ts';
import { removeRuntime } from '../../install/runtime.ts';
import { openRepository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stdout } from '../terminal.ts';

export function uninstall(): ExitCode {
  const repository = openRepository();
  removeCarriers(repository);
  removeRuntime(repository);
  stdout.print('Removed the hooks.');
  return EXIT.done;
}
