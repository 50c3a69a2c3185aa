import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { agentsInEnvironment } from '../model/builders.ts';
import { GateError } from '../system/errors.ts';
import { gitOrNull, type GitPlace } from '../system/git.ts';

/** A terminal to ask on, and no agent's marker in the environment. */
export const isPersonPresent = (): boolean =>
  isatty(0) && (isatty(1) || isatty(2)) && agentsInEnvironment(process.env).length === 0;

/** `action` begins a sentence, such as "A waiver". */
export function requirePerson(action: string, command: string): void {
  if (isPersonPresent()) return;
  const [agent] = agentsInEnvironment(process.env);
  const cause = agent ? `this shell belongs to an agent (${agent})` : 'there is no terminal to ask on';
  throw new GateError(
    'usage',
    `${action} needs a person, and ${cause}.`,
    `ask a person to run this in their own terminal: ${command}`,
  );
}

/** Anything but yes is no, the end of input included. */
export async function confirm(question: string): Promise<boolean> {
  const lines = createInterface({
    input: process.stdin,
    output: isatty(2) ? process.stderr : process.stdout,
  });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question(`${question} [y/N] `).catch(() => ''), closed]);
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Who to record as having decided. */
export const personName = (place: GitPlace): string =>
  gitOrNull(place, ['config', 'user.name']) ??
  gitOrNull(place, ['config', 'user.email']) ??
  process.env.USER ??
  'unknown';
