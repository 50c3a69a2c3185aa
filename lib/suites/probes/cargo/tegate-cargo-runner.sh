#!/bin/sh
# cargo starts this in place of each binary that it has built. A test binary is made to list its tests and
# to log their results in $TEGATE_CARGO; its own output is left alone.

launch() {
  # shellcheck disable=SC2086 # The user's own runner is a program and its arguments.
  [ -z "${TEGATE_CARGO_RUNNER-}" ] || exec $TEGATE_CARGO_RUNNER "$@"
  # shellcheck source=/dev/null
  [ ! -f "${TEGATE_CARGO-}/configured-runners" ] || . "$TEGATE_CARGO/configured-runners"
  exec "$@"
}
set -f

# Only test binaries have a hash in their name. nextest keeps its own account of them.
case $1 in *-????????????????) [ -f "$1.d" ] || launch "$@" ;; *) launch "$@" ;; esac
case " $* " in *' --list '* | *' --bench '* | *' --help '* | *' --logfile'*) launch "$@" ;; esac
if [ -z "${TEGATE_CARGO-}" ] || [ -n "${TEGATE_INSIDE_TEST-}${NEXTEST-}" ]; then launch "$@"; fi

run=$(mktemp -d "$TEGATE_CARGO/run.XXXXXXXX") || exit
printf '%s\0' "$(pwd -P)" "$@" >"$run/command"
cp "$1.d" "$run/sources"
[ -s "$TEGATE_CARGO/version" ] || "${CARGO:-cargo}" --version >"$TEGATE_CARGO/version"
export TEGATE_INSIDE_TEST=1

# A target with `harness = false` lacks this string of libtest's, and would not understand its options.
if LC_ALL=C grep -qF __RUST_TEST_INVOKE "$1"; then
  binary=$1
  shift
  (launch "$binary" --list) >"$run/discovered" </dev/null
  [ $# -eq 0 ] || (launch "$binary" --list "$@") >"$run/selected" 2>/dev/null </dev/null
  set -- "$binary" --logfile "$run/results" "$@"
fi
(launch "$@")
status=$?
echo "$status" >"$run/status"
# A binary that died of a signal is reported as that.
case $status in 134 | 137 | 139) kill -"$((status - 128))" $$ ;; esac
exit "$status"
