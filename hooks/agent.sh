# shellcheck shell=sh
# Sourced by an agent CLI's hook, with the engine and the moment as arguments and the event as JSON on stdin.
# It runs around every shell command, so it starts Node only where there may be something to do.
tegate_dir=${tegate_shim%/runtime/hooks/agent.sh}
event=$(cat)
session=
case $event in *'"session_id"'*) session=${event#*'"session_id"'*\"} ;; esac
session=${session%%\"*}
case $session in '' | *[!0-9A-Za-z_-]*) session=unnamed ;; esac
# Exists during a turn. Commits that no git hook saw, made since it was last touched, are this agent's.
turn=$tegate_dir/queue/agents/$1.$session

may_land() {
  case $event in *'"command"'*git*) ;; *) return 1 ;; esac
  case $event in *'"command"'*push* | *'"command"'*merge* | *'"command"'*pull*) return 0 ;; esac
  git config --get-regexp '^alias\.' 'push|merge|pull' >/dev/null
}

may_have_committed() {
  for log in "$tegate_dir"/../logs/HEAD "$tegate_dir"/../worktrees/*/logs/HEAD "$tegate_dir"/../reftable "$tegate_dir"/queue/tickets/*; do
    # shellcheck disable=SC3013
    [ -e "$log" ] && ! [ "$turn" -nt "$log" ] && return
  done
  return 1
}

if [ "$2" = before ]; then
  [ -e "$turn" ] || (umask 077 && mkdir -p "${turn%/*}" && true >"$turn")
  may_land || exit 0
  # shellcheck source=hooks/gate.sh
  command . "$tegate_dir/runtime/hooks/gate.sh"
  # Of all exit codes, only 2 makes the CLIs refuse the command.
  printf %s "$event" | require_allow agent "$1" "$2" "$session" || exit 2
elif [ "$2" = stop ] || may_have_committed; then
  # shellcheck source=hooks/node.sh
  command . "$tegate_dir/runtime/hooks/node.sh"
  # A failure here must not keep the agent from stopping.
  printf %s "$event" | "$node" "$tegate_dir/runtime/dist/lib/agent.cjs" "$1" "$2" "$session" || exit 1
fi
exit 0
