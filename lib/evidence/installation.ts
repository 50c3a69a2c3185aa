import { join } from 'node:path';
import { validate, type Installation } from '../model/generated/installation.js';
import { gateCommand } from '../model/wording.ts';
import { GateError } from '../system/errors.ts';
import { readJson } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';

export type { Installation };

export const installationFile = ({ gateDir }: Repository): string => join(gateDir, 'installation.json');

/** null if the gate was never installed in this clone. */
export function readInstallation(repository: Repository): Installation | null {
  const path = installationFile(repository);
  const file = readJson(path, validate);
  if (file.state === 'damaged')
    throw new GateError('no_answer', `${path} is damaged.`, gateCommand('install'));
  return file.state === 'valid' ? file.value : null;
}
