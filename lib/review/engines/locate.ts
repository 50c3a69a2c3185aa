import { delimiter, isAbsolute } from 'node:path';
import which from 'which';
import type { Policy } from '../../model/policy.ts';

/** A relative entry would find programs in the snapshot, so a change could bring its own reviewer. */
export const absolutePath = (env: NodeJS.ProcessEnv): string =>
  (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | null {
  const path = absolutePath(env);
  return path ? which.sync(name, { path, nothrow: true }) : null;
}

/** The shell command of a command engine. */
export const commandOf = (name: string, { review }: Policy): string | null =>
  Object.hasOwn(review.commands, name) ? (review.commands[name]?.run ?? null) : null;
