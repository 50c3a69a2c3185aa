import type { SeenGits } from '../../model/generated/carriers.js';
import { shellQuote } from '../../system/text.ts';
import { configHookName } from './config-hooks.ts';
import { EVENTS_WITH_INPUT } from './events.ts';
import { callShim, FIND_GATE_DIR, phaseFilter } from './shim-call.ts';

const HEADER = '#!/bin/sh\n# Written by tegate-hooks.';
const FOOTER = '# End of tegate-hooks.\n';

export const isDispatcher = (text: string): boolean => text.startsWith(HEADER);

export interface DispatcherPlan {
  event: string;
  gits: SeenGits;
  /** False if it only passes the event on. */
  runsGate: boolean;
  /** Shell lines that set `tegate_other` to the hook that would run without the gate. */
  findOther: string[];
}

/** A hook file that runs the user's own hook, with its arguments and input, and then the gate. */
export function dispatcher({ event, gits, runsGate, findOther }: DispatcherPlan): string {
  const gate = [...phaseFilter(event), ...leaveToConfigHook(event, gits), ...callShim(event)];
  const body = runsGate
    ? ['tegate_gate() {', ...gate.map(indent), '}', ...bothHooks(event)]
    : ['[ ! -x "$tegate_other" ] || exec "$tegate_other" "$@"'];
  return [HEADER, ...FIND_GATE_DIR, ...findOther, ...body, FOOTER].join('\n');
}

const indent = (line: string): string => `  ${line}`;

/** A newer git runs the config hook and this file. Asking git costs a fork, so the gits seen so far are listed. */
function leaveToConfigHook(event: string, { older, newer }: SeenGits): string[] {
  if (!newer) return [];
  const ask = `git hook list ${event} 2>/dev/null </dev/null | grep -qx ${configHookName(event)} && exit 0`;
  if (event.startsWith('pre-')) return [ask];
  const known = [`${shellQuote(newer)}) exit 0 ;;`, ...(older ? [`${shellQuote(older)}) ;;`] : [])];
  return [`case $GIT_EXEC_PATH in ${known.join(' ')} *) ${ask} ;; esac`];
}

function bothHooks(event: string): string[] {
  const hasInput = EVENTS_WITH_INPUT.includes(event);
  const replay = hasInput ? 'printf %s "${tegate_input%.}" | ' : '';
  return [
    'if [ -x "$tegate_other" ] && [ -z "$TEGATE_DOCTOR" ]; then',
    ...(hasInput ? ['  tegate_input=$(cat; echo .)'] : []),
    `  ${replay}"$tegate_other" "$@"${event.startsWith('post-') ? '' : ' || exit'}`,
    `  ${replay}tegate_gate "$@"`,
    'else',
    '  tegate_gate "$@"',
    'fi',
  ];
}
