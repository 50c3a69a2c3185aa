# shellcheck shell=sh
# Notes which commit became which, and queues the result of a rebase. post-commit has queued an amend.
tegate_event=post-rewrite
# shellcheck source=hooks/ticket.sh
. "$tegate_dir/runtime/hooks/ticket.sh"
[ "$1" = amend ] && is_rebasing && exit 0
read_head
note_sources
[ "$1" = amend ] && exit 0
for state in "$git_dir/rebase-merge" "$git_dir/rebase-apply"; do
  [ -r "$state/onto" ] && read -r onto <"$state/onto"
done
queue_commit "onto=$onto"
