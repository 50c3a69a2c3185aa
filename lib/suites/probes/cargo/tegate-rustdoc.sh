#!/bin/sh
# Stands in for rustdoc, and has the results of doctests logged in $TEGATE_CARGO.

rustdoc=${TEGATE_RUSTDOC:-rustdoc}
wrapper=${TEGATE_CARGO_WRAPPER-}

# Given any runner, rustdoc puts all doctests in one process; so ours goes, unless it leads to the user's.
if [ -z "${TEGATE_CARGO_RUNNER-}" ] && [ ! -f "${TEGATE_CARGO-}/configured-runners" ]; then
  held=
  for argument; do
    shift
    if [ "$argument" = --test-runtool ]; then
      held=$argument
    else
      [ "$held$argument" = "--test-runtool$wrapper" ] || set -- "$@" ${held:+"$held"} "$argument"
      held=
    fi
  done
fi

case " $* " in *' --list '* | *' --logfile'*) exec "$rustdoc" "$@" ;; *' --test '*) ;; *) exec "$rustdoc" "$@" ;; esac
if [ -z "${TEGATE_CARGO-}" ] || [ -n "${TEGATE_INSIDE_TEST-}" ]; then exec "$rustdoc" "$@"; fi

run=$(mktemp -d "$TEGATE_CARGO/run.XXXXXXXX") || exit
printf '%s\0' "$(pwd -P)" rustdoc "$@" >"$run/command"
export TEGATE_INSIDE_TEST=1

# Listing parses the crate again, so it is done only where an argument may be a filter.
list_if_filtered() {
  previous='' filtered=''
  for argument; do
    shift
    case $previous:$argument in
    *:--test-args | --test-args:--quiet | --test-args:--nocapture | --test-args:--test-threads=*) ;;
    --test-args:*) filtered=yes ;;
    *) set -- "$@" "$argument" ;;
    esac
    previous=$argument
  done
  [ -z "$filtered" ] || "$rustdoc" "$@" --test-args --list >"$run/discovered" 2>/dev/null
}
list_if_filtered "$@"

# rustdoc starts libtest several times, and each would empty a log that was a plain file.
{
  {
    "$rustdoc" "$@" --test-args --logfile=/dev/fd/3 3>&1 >&4 4>&-
    echo $? >"$run/status"
  } | cat >"$run/results"
} 4>&1
read -r status <"$run/status" || exit
exit "$status"
