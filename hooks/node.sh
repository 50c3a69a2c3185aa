# shellcheck shell=sh
# Sets `node`, to nothing if there is none. The one that installed comes first: a project's may be too old.
case $tegate_dir in /* | ?:*) ;; *) tegate_dir=$PWD/$tegate_dir ;; esac
node=
[ -r "$tegate_dir/node-path" ] && IFS= read -r node <"$tegate_dir/node-path"
[ -x "$node" ] || node=
if command -v node >/dev/null; then
  node=${node:-node}
elif [ -n "$node" ]; then
  # A GUI's PATH may lack the Node that the suites need.
  export PATH="$PATH:${node%/*}"
fi
