# shellcheck shell=sh
# Queues the new commit. What a rebase makes is queued once, by post-rewrite.
tegate_event=post-commit
# shellcheck source=hooks/ticket.sh
. "$tegate_dir/runtime/hooks/ticket.sh"
is_rebasing && exit 0
read_head
queue_commit
