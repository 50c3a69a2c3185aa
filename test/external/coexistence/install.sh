#!/bin/sh
# Installs the hook managers, git-lfs and the newest git. Each has its programs in <tools>/<name>/bin,
# and those from npm lie in <tools>/npm/node_modules.
set -eu

tools=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/coexistence

provide() {
  prefix=$tools/$1
  manager=$2
  shift 2
  [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  mkdir -p "$tools"
  case $manager in
    conda) micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" ;;
    # Their install scripts would set up hooks in whatever repository this runs in.
    npm) npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --save-exact "$@" ;;
  esac
  echo "$*" >"$prefix/.packages"
}

provide git conda git=2.56.0
provide others conda pre-commit=4.7.0 git-lfs=3.7.1
provide npm npm husky@9.1.7 lefthook@2.3.3 simple-git-hooks@2.14.0
