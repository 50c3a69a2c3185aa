#!/bin/sh
# Written by `tegate-hooks install --server`. The hook that was here before runs afterwards, with the same input.
tegate_dir=$(cd "${GIT_DIR:-.}" && pwd)/tegate
updates=$(cat)

# A damaged gate.sh defines nothing, which refuses too.
# shellcheck source=/dev/null
if ! printf '%s\n' "$updates" | (. "$tegate_dir/runtime/hooks/gate.sh" && require_allow pre-receive); then
  [ -s "$tegate_dir/runtime/hooks/gate.sh" ] ||
    printf "tegate: refused, because the server's runtime is missing.\nNext: on the server, run tegate-hooks install --server\n" >&2
  exit 1
fi

earlier=${tegate_dir%/*}/hooks.before-tegate/pre-receive
[ -x "$earlier" ] || exit 0
printf '%s\n' "$updates" | "$earlier" "$@"
