import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { memoize } from '../model/collections.ts';
import type { Reason } from '../model/decision.ts';
import { gateCommand } from '../model/wording.ts';
import type { Repository } from '../system/repository.ts';
import { shellQuote } from '../system/text.ts';

const NAME = 'tegate-hooks';

/**
 * Rewrites the commands in a text so that they work when pasted here. `npx` finds the package only where it is a
 * dependency, which it is not in a new worktree or a Python project.
 */
export function pasteable(text: string, repository: Repository | null): string {
  return text.includes(gateCommand()) ? text.replaceAll(gateCommand(), () => invocation(repository)) : text;
}

const invocation = memoize(findInvocation);

function findInvocation(repository: Repository | null): string {
  if (!repository) return gateCommand();
  for (let folder = repository.cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'node_modules/.bin', NAME))) return gateCommand();
  }
  // npx puts its own cache on PATH for as long as it runs.
  const lasting = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'));
  if (lasting.some((folder) => existsSync(join(folder, NAME)))) return NAME;
  const installed = join(repository.gateDir, 'bin');
  return existsSync(join(installed, NAME)) ? `${shellQuote(installed)}/${NAME}` : gateCommand();
}

export const withPasteableSteps = (reasons: Reason[], repository: Repository): Reason[] =>
  reasons.map((reason) => ({ ...reason, next: pasteable(reason.next, repository) }));
