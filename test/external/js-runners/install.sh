#!/bin/sh
# Installs each major of the JavaScript runners, and of Node, in a folder of its own.
set -eu
tools=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/js-runners

# Runs the command unless the folder was already filled by the same one.
once() {
  folder=$tools/$1
  shift
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$folder"
  "$@"
  echo "$*" >"$folder/.installed"
}

from_npm() {
  npm install --prefix "$folder" --no-audit --no-fund --loglevel=error "$@"
}

from_conda() {
  micromamba create --yes --quiet --prefix "$folder" -c conda-forge "$@"
}

once mocha8 from_npm mocha@8.4.0
once mocha10 from_npm mocha@10.8.2 nyc@17.1.0 c8@10.1.3 yarn@1.22.22
once mocha11 from_npm mocha@11.8.0
once jest29 from_npm jest@29.7.0
once jest30 from_npm jest@30.5.2
once vitest2 from_npm vitest@2.1.9
once vitest3 from_npm vitest@3.2.7
once vitest4 from_npm vitest@4.1.12
once vitest5 from_npm vitest@5.1.2
once node22 from_conda nodejs=22.22.3
once node24 from_conda nodejs=24.16.0
once node26 from_conda nodejs=26.10.0
