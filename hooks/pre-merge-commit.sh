# shellcheck shell=sh
# The backstop for a merge that reference-transaction did not see.
[ -z "${TEGATE_DOCTOR-}" ] || echo pre-merge-commit >>"$TEGATE_DOCTOR"
# shellcheck source=hooks/gate.sh
. "$tegate_dir/runtime/hooks/gate.sh"
# Returning tells the carrier that the runtime is damaged.
command -v require_allow >/dev/null || return
if [ -z "$TEGATE_DOCTOR" ] && { IFS= read -r allowed <"$allowed_merge"; } 2>/dev/null && [ "$allowed" = "$this_merge" ]; then
  rm -f "$allowed_merge"
  exit 0
fi
require_allow merge
exit
