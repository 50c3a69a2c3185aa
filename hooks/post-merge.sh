# shellcheck shell=sh
# Queues a merge commit. A squash and a fast-forward make none.
tegate_event=post-merge
# shellcheck source=hooks/ticket.sh
. "$tegate_dir/runtime/hooks/ticket.sh"
[ "$1" = 1 ] || is_rebasing && exit 0
read_head
eval "[ -n \"\$GITHEAD_$commit\" ]" && exit 0
queue_commit
