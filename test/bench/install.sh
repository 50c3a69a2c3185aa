#!/bin/sh
# Installs the hook managers that the gate is measured beside.
set -eu
peers=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/peers
[ -e "$peers/node_modules/.bin/prek" ] ||
  npm install --prefix "$peers" --no-audit --no-fund --loglevel=error husky@9.1.7 lefthook@2.3.3 @j178/prek@0.5.3
