import { existsSync } from 'node:fs';
import { ensureCarriers } from '../install/carriers/index.ts';
import { carriersDir } from '../install/layout.ts';
import { GateError } from '../system/errors.ts';
import { openRepository } from '../system/repository.ts';
import { stderr } from './terminal.ts';

/** Puts back hooks that another tool switched off. */
export function mendHooks(): void {
  try {
    const repository = openRepository();
    if (existsSync(carriersDir(repository)) && ensureCarriers(repository))
      stderr.print('tegate: the hooks had been switched off; they are on again.');
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
  }
}
