# shellcheck shell=sh
# What the hooks that can refuse share.
set +eu

# Names this run of `git merge`.
this_merge="$PPID $GIT_REFLOG_ACTION"
allowed_merge=$tegate_dir/merge-allowed

cannot_run() {
  printf 'tegate: refused, because the gate cannot run: %s.\nNext: %s\n' "$1" "$2" >&2
  exit 1
}

# Runs an entry of the runtime, and exits unless it allows. An empty file exits 0 too, so the entry has to say so.
require_allow() {
  [ -z "$TEGATE_DOCTOR" ] || cannot_run 'TEGATE_DOCTOR is set' 'unset TEGATE_DOCTOR'
  node=
  # shellcheck source=hooks/node.sh
  [ -r "$tegate_dir/runtime/hooks/node.sh" ] && . "$tegate_dir/runtime/hooks/node.sh"
  [ -n "$node" ] || cannot_run 'no Node was found' 'in a shell with Node 20.19 or later, run npx tegate-hooks install'
  entry=$tegate_dir/runtime/dist/lib/$1.cjs
  shift
  answer=$("$node" -e 'try { require(process.argv[1]) } catch {}' "$entry" "$@")
  case $?:$answer in
    0:*tegate-allow) ;;
    *tegate-refuse) exit 1 ;;
    *) cannot_run "its runtime is damaged, or Node could not run it ($entry)" 'npx tegate-hooks install' ;;
  esac
}
