import { ensureCarriers } from '../../install/carriers/index.ts';
import { recordInstallation, surveyClone } from '../../install/record-installation.ts';
import { installRuntime } from '../../install/runtime.ts';
import { openRepository } from '../../system/repository.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stdout } from '../terminal.ts';

export function install(): ExitCode {
  const repository = openRepository();
  installRuntime(repository);
  recordInstallation(repository, surveyClone(repository));
  ensureCarriers(repository);
  stdout.print('Installed the hooks.');
  return EXIT.done;
}
