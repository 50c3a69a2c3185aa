# shellcheck shell=sh
# Runs on every ref update, so the usual way through starts no process.
[ -z "${TEGATE_DOCTOR-}" ] || echo reference-transaction >>"$TEGATE_DOCTOR"
[ "$1" = prepared ] || exit 0
while read -r _ commit ref; do
  case $ref in
    ORIG_HEAD)
      # A merge writes ORIG_HEAD before it touches a file, and has named what it merges in GITHEAD_<id>.
      case $(export -p) in *' GITHEAD_'[0-9a-f]*) ;; *) continue ;; esac
      # shellcheck source=hooks/gate.sh
      command . "$tegate_dir/runtime/hooks/gate.sh"
      if ! command -v require_allow >/dev/null; then
        printf 'tegate: refused the merge: the runtime is damaged.\nNext: npx tegate-hooks install\n' >&2
        exit 1
      fi
      { true >"$allowed_merge"; } 2>/dev/null
      require_allow merge </dev/null || exit
      { printf '%s\n' "$this_merge" >"$allowed_merge"; } 2>/dev/null
      exit 0
      ;;
    HEAD | refs/heads/*)
      # What says which commits a squash or a pick is made from is gone by post-commit.
      git_dir=${GIT_DIR:-.git}
      [ -f "$git_dir/SQUASH_MSG" ] || [ -f "$git_dir/MERGE_MSG" ] || continue
      [ -d "$git_dir/rebase-merge" ] || [ -n "${TEGATE_DOCTOR-}" ] && continue
      case $commit in *[!0-9a-f]*) continue ;; esac
      # shellcheck source=hooks/ticket.sh
      (. "$tegate_dir/runtime/hooks/ticket.sh" && print_sources | note_sources)
      ;;
  esac
done
exit 0
