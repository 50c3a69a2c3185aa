# shellcheck shell=sh
# What the hooks that follow a commit share. Every commit pays for this, so it keeps to shell built-ins.
set +eu
if [ -n "$TEGATE_DOCTOR" ]; then
  echo "$tegate_event" >>"$TEGATE_DOCTOR"
  exit 0
fi
git_dir=${GIT_DIR:-.git}

is_rebasing() {
  [ -d "$git_dir/rebase-merge" ] || [ -e "$git_dir/rebase-apply/rebasing" ]
}

# Sets `commit` and `ref`. A ref that was just written is a loose file, except with reftable.
read_head() {
  commit='' ref=''
  [ -r "$git_dir/HEAD" ] && read -r commit ref <"$git_dir/HEAD"
  [ -n "$ref" ] && [ -f "$tegate_dir/../$ref" ] && read -r commit <"$tegate_dir/../$ref"
  case $commit in '' | *[!0-9a-f]*)
    commit=$(git rev-parse --verify --quiet HEAD) || exit 0
    ref=$(git symbolic-ref --quiet HEAD)
    ;;
  esac
}

# Makes a folder of the queue, which only its owner may enter.
make_folder() {
  [ -d "$tegate_dir/queue/$1" ] || (umask 077 && mkdir -p "$tegate_dir/queue/$1")
}

# Of `cherry-pick --no-commit`, git keeps only the message.
print_sources() {
  cat "$git_dir/SQUASH_MSG" "$git_dir/CHERRY_PICK_HEAD" 2>/dev/null
  [ -f "$git_dir/MERGE_MSG" ] && IFS= read -r subject <"$git_dir/MERGE_MSG" && printf 'subject %s\n' "$subject"
}

# Keeps stdin, which names the commits that `commit` was made from.
note_sources() {
  make_folder sources && cat >>"$tegate_dir/queue/sources/$commit"
}

# A new worker inherits the environment. It can hold keys, so it is written only for one that is at work already.
print_ticket() {
  if [ -f "$tegate_dir/queue/worker.pid" ] && [ -z "$CODEX_SANDBOX_NETWORK_DISABLED" ]; then
    printf 'exports=' && export -p && printf '\000'
  fi
  printf '%s\000' "$@" end
}

# Writes a ticket, with any further fields given, and ends the hook.
queue_commit() {
  # shellcheck source=hooks/node.sh
  . "$tegate_dir/runtime/hooks/node.sh"
  set -- "$@" "ref=$ref" "worktree=$PWD" "PATH=$PATH" "TEGATE_BUILDER=$TEGATE_BUILDER"
  while read -r marker _; do
    eval "set -- \"\$@\" \"$marker=\$$marker\""
  done <"$tegate_dir/runtime/hooks/markers.txt"
  if ! { make_folder tickets && print_ticket "$@" >"$tegate_dir/queue/tickets/$commit.$tegate_event.$$"; }; then
    printf 'tegate: could not queue %.10s.\nNext: npx tegate-hooks run\n' "$commit" >&2
  elif [ -z "$node" ]; then
    printf 'tegate: queued %.10s, but found no Node to start the work.\nNext: npx tegate-hooks install\n' "$commit" >&2
  elif [ -n "$CODEX_SANDBOX_NETWORK_DISABLED" ]; then
    # A worker in that sandbox could only fail. The agent hook starts one outside it.
    printf 'tegate: queued %.10s for tests and review, which start outside this sandbox.\n' "$commit" >&2
  else
    printf 'tegate: queued %.10s for tests and review.\n' "$commit" >&2
    start_worker
  fi
  exit 0
}

start_worker() {
  cd "$tegate_dir/.." || return
  # A worker looks at the queue again after it removes this file. Its folder tells it from a reused process id.
  # shellcheck disable=SC3013
  { read -r pid <tegate/queue/worker.pid; } 2>/dev/null && [ "/proc/$pid/cwd" -ef . ] && return
  exec </dev/null >>tegate/queue/worker.log 2>&1
  set -- sh "$node" "$tegate_dir/runtime/dist/lib/worker.cjs"
  # Either way the worker has left the caller's process group before the hook returns.
  command -v setsid >/dev/null && exec setsid sh -c '"$@" &' "$@"
  exec sh -c 'set -m; "$@" &' "$@"
}
