#!/bin/sh
# Installs git-lfs, uv and the package managers, each in a folder of its own.
set -eu
tools=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/checkout
conda='git-lfs=3.7.1 uv=0.12.21'
classic='pnpm@10.28.0 yarn@1.22.22 ava@6.4.1 tape@5.9.0'
berry='@yarnpkg/cli-dist@4.4.1'

[ "$(cat "$tools/installed" 2>/dev/null)" = "$conda $classic $berry" ] && exit
rm -rf "$tools"
mkdir -p "$tools"
# shellcheck disable=SC2086 # Each is a list of packages.
{
  micromamba create --yes --quiet --no-deps --prefix "$tools/conda" -c conda-forge $conda
  npm install --prefix "$tools/classic" --no-audit --no-fund --loglevel=error $classic
  npm install --prefix "$tools/berry" --no-audit --no-fund --loglevel=error $berry
}
echo "$conda $classic $berry" >"$tools/installed"
