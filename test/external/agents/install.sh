#!/bin/sh
# The builders are the same CLIs as the reviewers.
exec sh "$(dirname "$0")/../engines/install.sh"
