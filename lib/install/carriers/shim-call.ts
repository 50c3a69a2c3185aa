/**
 * Sets `tegate_dir`. Git runs hooks at the top of the worktree, with GIT_DIR set unless it is `.git`, so this needs
 * no fork and no stored path: it stays right when the repository is moved or copied.
 */
export const FIND_GATE_DIR = [
  'tegate_dir=${GIT_DIR:-.git}',
  'case $tegate_dir in /* | ?:*) ;; *) tegate_dir=$PWD/$tegate_dir ;; esac',
  '[ ! -f "$tegate_dir/commondir" ] || tegate_dir=${tegate_dir%/*/*}',
  '[ -d "$tegate_dir/tegate" ] || tegate_dir=$(git rev-parse --path-format=absolute --git-common-dir)',
  'tegate_dir=$tegate_dir/tegate',
];

/** Git calls reference-transaction many times for one commit, and only this phase can refuse. */
export const phaseFilter = (event: string): string[] =>
  event === 'reference-transaction' ? ['[ "$1" = prepared ] || exit 0'] : [];

/** Sources the event's shim, which ends the shell unless it is damaged. `command` outlives a syntax error. */
export const callShim = (event: string): string[] => [
  `[ -s "$tegate_dir/runtime/hooks/${event}.sh" ] && command . "$tegate_dir/runtime/hooks/${event}.sh"`,
  ...withoutShim(event),
];

function withoutShim(event: string): string[] {
  const complain = (consequence: string): string =>
    `printf 'tegate: %s\\nNext: npx tegate-hooks install\\n' "${consequence}: the runtime in $tegate_dir is missing or damaged." >&2`;
  const refuse = (action: string): string[] => [complain(`refused the ${action}`), 'exit 1'];
  switch (event) {
    case 'pre-push':
      return refuse('push');
    case 'pre-merge-commit':
      return refuse('merge');
    case 'reference-transaction':
      return [`env | grep -q ^GITHEAD_ && grep -q ' ORIG_HEAD$' || exit 0`, ...refuse('merge')];
    case 'post-commit':
      return [complain('this commit was not queued'), 'exit 0'];
    default:
      return ['exit 0'];
  }
}
