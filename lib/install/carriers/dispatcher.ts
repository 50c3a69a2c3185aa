import type { SeenGits } from '../../model/generated/carriers.js';
import { shellQuote } from '../../system/text.ts';
import { configHookName } from './config-hooks.ts';
import { EVENTS_WITH_INPUT } from './events.ts';
import { callShim, FIND_GATE_DIR, phaseFilter } from './shim-call.ts';

const HEADER = '#!/bin/sh\n# Written by tegate-hooks.';
const FOOTER = '# End of tegate-hooks.\n';

export const MEND = 'tegate_mend';
const DEFINE_MEND = [
  `${MEND}() {`,
  '  [ ! -s "$tegate_dir/runtime/dist/lib/main.cjs" ] || "$tegate_dir/bin/tegate-hooks" install --prepare </dev/null >&2',
  '}',
];
const STAMP = '"$tegate_dir/carriers/stamp"';

export const isDispatcher = (text: string): boolean => text.startsWith(HEADER);

/** What someone added to the end of a dispatcher. */
export const appendedTo = (text: string): string => text.split(FOOTER).slice(1).join('');

export interface DispatcherPlan {
  event: string;
  gits: SeenGits;
  /** Shell lines that set `tegate_other` to the hook that would run without the gate. */
  findOther: string[];
}

/** A hook file for an event that is none of the gate's business. */
export const forwarder = ({ findOther }: DispatcherPlan): string =>
  hookFile([...findOther, '[ ! -x "$tegate_other" ] || exec "$tegate_other" "$@"', 'exit 0']);

/**
 * A hook file that runs the user's own hook, with its arguments and input, and then the gate.
 * `watched` are the names of the gate's files beside it.
 */
export function dispatcher({ event, gits, findOther }: DispatcherPlan, watched: string[]): string {
  const gate = [...phaseFilter(event), ...leaveToConfigHook(event, gits), ...callShim(event)];
  return hookFile([
    ...(event === 'reference-transaction' ? watchOver(watched) : []),
    ...findOther,
    ...(event === 'pre-push' ? STAND_IN_FOR_LFS : []),
    'tegate_gate() {',
    ...gate.map((line) => `  ${line}`),
    '}',
    ...runBoth(event),
  ]);
}

const hookFile = (body: string[]): string =>
  [
    `${HEADER} Lines added at the end are kept; other edits are undone.`,
    ...FIND_GATE_DIR,
    ...DEFINE_MEND,
    `[ ! "$0" -nt ${STAMP} ] || ${MEND}`,
    ...body,
    FOOTER,
  ].join('\n');

/** Hook managers leave reference-transaction alone, so it can notice what they did to the others. */
const watchOver = (names: string[]): string[] => [
  `[ "$1" != committed ] || for tegate_hook in ${names.join(' ')}; do`,
  `  [ -x "\${0%/*}/$tegate_hook" ] && [ ! "\${0%/*}/$tegate_hook" -nt ${STAMP} ] || { ${MEND}; break; }`,
  'done',
];

/** git-lfs adds its hook only where there is none, and without it a push leaves the large files behind. */
const STAND_IN_FOR_LFS = [
  'tegate_lfs() { git lfs pre-push "$@"; }',
  '[ -x "$tegate_other" ] || [ ! -d "${tegate_dir%/*}/lfs/objects" ] || ! command -v git-lfs >/dev/null ||',
  '  tegate_other=tegate_lfs',
];

/** A newer git runs the config hook and this file. Asking git costs a fork, so commits go by the gits seen so far. */
function leaveToConfigHook(event: string, { older, newer }: SeenGits): string[] {
  if (!newer) return [];
  const ask = `git hook list ${event} 2>/dev/null </dev/null | grep -qx ${configHookName(event)} && exit 0`;
  const known = [`${shellQuote(newer)}) exit 0 ;;`, ...(older ? [`${shellQuote(older)}) ;;`] : [])];
  return [
    event.startsWith('pre-') ? ask : `case $GIT_EXEC_PATH in ${known.join(' ')} *) ${ask} ;; esac`,
    // This is the first sight of an older git, which needs the other hook files too.
    ...(older ? [] : [MEND]),
  ];
}

function runBoth(event: string): string[] {
  const hasInput = EVENTS_WITH_INPUT.includes(event);
  const replay = hasInput ? 'printf %s "${tegate_input%.}" | ' : '';
  const hasOther =
    event === 'pre-push'
      ? '[ -x "$tegate_other" ] || [ "$tegate_other" = tegate_lfs ]'
      : '[ -x "$tegate_other" ]';
  return [
    `${hasOther} && [ -z "$TEGATE_DOCTOR" ] || tegate_gate "$@"`,
    ...(hasInput ? ['tegate_input=$(cat; echo .)'] : []),
    `${replay}"$tegate_other" "$@"${event.startsWith('post-') ? '' : ' || exit'}`,
    `${replay}tegate_gate "$@"`,
    'exit',
  ];
}
