#!/bin/sh
# Stands first on PATH as `node`, so that `NODE_OPTIONS=… jest` in a script does not drop the probes.
# The copy for a run starts by setting these three.
: "${tegate_shim:?}" "${tegate_preload:?}" "${tegate_node:?}"
case ${NODE_OPTIONS-} in
  *"$tegate_preload"*) ;;
  *) [ -n "${TEGATE_INSIDE_TEST-}" ] || export NODE_OPTIONS="$tegate_preload ${NODE_OPTIONS-}" ;;
esac

# Called through a link, or by its full path from elsewhere, a search could find it again or find nothing.
case $0:$PATH in
  "$tegate_shim/node:"*"$tegate_shim:"*) ;;
  *) exec "$tegate_node" "$@" ;;
esac

# A version manager's own shim searches PATH too, and must not come back here.
while [ "$PATH" != "${PATH#*"$tegate_shim:"}" ]; do
  PATH=${PATH%%"$tegate_shim:"*}${PATH#*"$tegate_shim:"}
done
exec node "$@"
