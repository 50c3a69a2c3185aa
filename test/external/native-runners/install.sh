#!/bin/sh
# Installs pytest (oldest supported and newest), go and, where there is no cargo, rust.
# Each has its programs in <tools>/<name>/bin.
set -eu

tools=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/native-runners
mkdir -p "$tools"

provide() {
  prefix=$tools/$1
  shift
  [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}

provide pytest python=3.12 pytest=9.1.1 pytest-xdist=3.8.0 pytest-rerunfailures=16.6.1
provide go go-nocgo=1.26.3
provide pytest7 python=3.9 pytest=7.0.1
command -v cargo >/dev/null || provide rust rust=1.95.0
