# shellcheck shell=sh
# Queues a commit made by `git am`.
tegate_event=post-applypatch
# shellcheck source=hooks/ticket.sh
. "$tegate_dir/runtime/hooks/ticket.sh"
is_rebasing && exit 0
read_head
queue_commit
