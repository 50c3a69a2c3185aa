# shellcheck shell=sh
# Refuses a push that lacks evidence.
[ -z "${TEGATE_DOCTOR-}" ] || echo pre-push >>"$TEGATE_DOCTOR"
# shellcheck source=hooks/gate.sh
. "$tegate_dir/runtime/hooks/gate.sh"
# Returning tells the carrier that the runtime is damaged.
command -v require_allow >/dev/null || return
require_allow pre-push "$@"
exit
