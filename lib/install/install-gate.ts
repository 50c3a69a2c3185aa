import type { Installation } from '../evidence/installation.ts';
import type { Repository } from '../system/repository.ts';
import { ensureCarriers } from './carriers/index.ts';
import { recordInstallation, surveyClone } from './record-installation.ts';
import { installRuntime } from './runtime.ts';

/** All that lies in the git folder. The hooks come last, so that they never run without the rest. */
export function installGate(repository: Repository): { installation: Installation; mended: string | null } {
  const installation = surveyClone(repository);
  installRuntime(repository);
  recordInstallation(repository, installation);
  return { installation, mended: ensureCarriers(repository) };
}
