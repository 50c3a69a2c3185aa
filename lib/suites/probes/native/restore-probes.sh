#!/bin/sh
# Linked on PATH under the name of a toolchain's program. Puts the probe back into any variable that the
# command has overwritten, as in `PYTHONPATH=src pytest`, and then becomes the real program.

# Version managers search PATH again and would come back here.
PATH=:$PATH:
while case $PATH in *":${0%/*}:"*) ;; *) false ;; esac do
  PATH=${PATH%%":${0%/*}:"*}:${PATH#*":${0%/*}:"}
done
PATH=${PATH#:}
PATH=${PATH%:}

case ${TEGATE_EVENTS:+observed}:${0##*/} in
observed:go)
  case ${GOFLAGS-} in
  *"${TEGATE_GO_FLAG-}"*) ;;
  *)
    # The last -exec wins, so the wrapper is told of the user's own.
    case ${GOFLAGS-} in
    *[\'\"]-exec=*) own=${GOFLAGS##*-exec=} && export TEGATE_GO_EXEC="${own%%[\'\"]*}" ;;
    *-exec=*) own=${GOFLAGS##*-exec=} && export TEGATE_GO_EXEC="${own%% *}" ;;
    esac
    export GOFLAGS="${GOFLAGS-} $TEGATE_GO_FLAG"
    ;;
  esac
  ;;
observed:cargo)
  if [ -n "${TEGATE_CARGO_VARIABLE-}" ]; then
    runner=$(printenv "$TEGATE_CARGO_VARIABLE")
    [ "$runner" = "$TEGATE_CARGO_WRAPPER" ] ||
      export TEGATE_CARGO_RUNNER="$runner" "$TEGATE_CARGO_VARIABLE=$TEGATE_CARGO_WRAPPER"
  fi
  ;;
observed:*)
  if [ -n "${TEGATE_PYTEST-}" ]; then
    case :${PYTHONPATH-}: in
    *":$TEGATE_PYTEST:"*) ;;
    *) export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$TEGATE_PYTEST" ;;
    esac
    case ${TEGATE_INSIDE_TEST:+tegate_probe}${PYTEST_PLUGINS-} in
    *tegate_probe*) ;;
    *) export PYTEST_PLUGINS="${PYTEST_PLUGINS:+$PYTEST_PLUGINS,}tegate_probe" ;;
    esac
    # Isolated mode ignores PYTHONPATH, so the plugin starts pytest itself.
    if [ "${1-} ${2-} ${3-}" = '-I -m pytest' ]; then
      shift 3
      set -- -I "$TEGATE_PYTEST/tegate_probe.py" "$@"
    fi
  fi
  ;;
esac
exec "${0##*/}" "$@"
