#!/bin/sh
# Runs the copy of tegate-hooks that this repository's hooks use.
gate=$(dirname -- "$0")/..
{ IFS= read -r node <"$gate/node-path"; } 2>/dev/null
[ -x "$node" ] || node=node
exec "$node" "$gate/runtime/dist/lib/main.cjs" "$@"
