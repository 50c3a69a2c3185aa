#!/bin/sh
# Installs actionlint into <tools>/teams/bin, and Chromium and ssh-keygen where they are missing.
set -eu

prefix=${TEGATE_TOOLS:-$HOME/.cache/tegate-hooks-tools}/teams
[ -x "$prefix/bin/actionlint" ] ||
  micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge actionlint=1.7.12

if ! command -v chromium >/dev/null || ! command -v ssh-keygen >/dev/null; then
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
    chromium fonts-dejavu-core openssh-client
fi
