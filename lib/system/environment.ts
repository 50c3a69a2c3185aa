// `git rev-parse --local-env-vars`, plus what git sets for hooks and leaves off that list.
const GIT_HOOK_VARIABLE =
  /^(GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|CONFIG_COUNT|CONFIG_(KEY|VALUE)_\d+|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR|QUARANTINE_PATH|AUTHOR_\w+|EDITOR|REFLOG_ACTION|EXEC_PATH|CHERRY_PICK_HELP)|GITHEAD_\w+)$/;

/** With these variables left in, a child's git commands would act on the user's repository. */
export function withoutGitHookVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_HOOK_VARIABLE.test(name)));
}
