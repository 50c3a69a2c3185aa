#!/bin/sh
# go starts this in place of each binary that it has built (-exec), which also turns its test cache off.
# A test binary is made to mark its events, and its output is kept in $TEGATE_GO.

launch() {
  # shellcheck disable=SC2086 # The user's own -exec is a program and its arguments.
  exec ${TEGATE_GO_EXEC-} "$@"
}
set -f

case "${TEGATE_INSIDE_TEST:+ -test.list=} $* " in
*' -test.list='*) launch "$@" ;;
*' -test.paniconexit0 '*) [ -n "${TEGATE_GO-}" ] || launch "$@" ;;
*) launch "$@" ;;
esac

run=$(mktemp -d "$TEGATE_GO/run.XXXXXXXX") || exit
printf '%s\0' "$(pwd -P)" "$@" >"$run/command"
[ -s "$TEGATE_GO/toolchain" ] || go env GOOS GOARCH GOVERSION >>"$TEGATE_GO/toolchain"
export TEGATE_INSIDE_TEST=1 GOFLAGS="${GOFLAGS%%"$TEGATE_GO_FLAG"*}${GOFLAGS#*"$TEGATE_GO_FLAG"}"

binary=$1 verbose=false
shift
for argument; do
  shift
  case $argument in
  -test.v) verbose=true ;;
  -test.v=*) verbose=${argument#*=} ;;
  *) set -- "$@" "$argument" ;;
  esac
done

# A file, since a process that a test leaves behind would hold a pipe open.
(launch "$binary" -test.v=test2json "$@") >>"$run/output" 2>&1
status=$?
echo "$status" >"$run/status"

mark=$(printf '\026')
framing="$mark *(=== |--- PASS|--- SKIP)"
case $verbose in
test2json) cat ;;
false) LC_ALL=C sed -E -e "/^$framing/d" -e "s/$framing.*//" -e "s/$mark//" ;;
*) LC_ALL=C sed -e "/^$mark=== NAME *\$/d" -e "s/$mark//" ;;
esac <"$run/output"
# A binary that died of a signal is reported as that.
case $status in 134 | 137 | 139) kill -"$((status - 128))" $$ ;; esac
exit "$status"
