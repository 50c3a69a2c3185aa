#!/bin/sh
# Installs the vendors' CLIs into <tools>/engines/node_modules/.bin.
set -eu

tools="${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/engines"
set -- @openai/codex@0.177.4 @anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0

if ! command -v ip >/dev/null; then
  apt-get update -qq
  apt-get install -qq -y iproute2
fi

if [ "$(cat "$tools/installed" 2>/dev/null)" != "$*" ]; then
  mkdir -p "$tools"
  npm install --prefix "$tools" --no-audit --no-fund --save-exact "$@"
  printf '%s\n' "$*" >"$tools/installed"
fi
