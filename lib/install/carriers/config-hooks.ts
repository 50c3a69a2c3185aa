import type { Repository } from '../../system/repository.ts';
import { configQuote } from '../../system/text.ts';
import { appendSections, removeSections, sectionOf, type Setting } from './git-config.ts';
import { callShim, FIND_GATE_DIR, phaseFilter } from './shim-call.ts';

export const configHookName = (event: string): string => `tegate-${event}`;

/** Git appends `"$@"` to the command, which the comment sign swallows. */
const commandFor = (event: string): string =>
  `${[...phaseFilter(event), ...FIND_GATE_DIR, ...callShim(event)].join('; ')} #`;

/** Registers exactly these events as `hook.<name>`, which git runs from 2.54 on. True if anything changed. */
export function setConfigHooks(repository: Repository, settings: Setting[], events: string[]): boolean {
  const present = settings.filter(({ scope, key }) => scope === 'local' && key.startsWith('hook.tegate-'));
  const wanted = events.flatMap((event) => [
    { key: `hook.${configHookName(event)}.command`, value: commandFor(event) },
    { key: `hook.${configHookName(event)}.event`, value: event },
  ]);
  const textOf = (list: typeof wanted): string => JSON.stringify(list.map(({ key, value }) => [key, value]));
  if (textOf(present) === textOf(wanted)) return false;
  removeSections(repository, present.map(sectionOf));
  const section = (event: string): string =>
    `[hook "${configHookName(event)}"]\n\tcommand = ${configQuote(commandFor(event))}\n\tevent = ${event}\n`;
  appendSections(repository, events.map(section));
  return true;
}
