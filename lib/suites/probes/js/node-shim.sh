#!/bin/sh
# Stands first on PATH as `node`, so that `NODE_OPTIONS=… jest` in a script does not drop the probes.
# The copy for a run has `tegate_shim` and `tegate_preload` set first.
: "${tegate_shim:?}" "${tegate_preload:?}"
case ${NODE_OPTIONS-} in
  *"$tegate_preload"*) ;;
  *) [ -n "${TEGATE_INSIDE_TEST-}" ] || export NODE_OPTIONS="$tegate_preload ${NODE_OPTIONS-}" ;;
esac
PATH=$PATH:
while :; do
  case $PATH in
    *"$tegate_shim:"*) PATH=${PATH%%"$tegate_shim:"*}${PATH#*"$tegate_shim:"} ;;
    *) break ;;
  esac
done
PATH=${PATH%:}
exec node "$@"
