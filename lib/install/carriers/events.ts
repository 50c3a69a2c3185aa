/** The hooks of githooks(5) that a clone's everyday commands run. */
export const EVERYDAY_EVENTS = [
  'applypatch-msg',
  'pre-applypatch',
  'post-applypatch',
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'pre-push',
  'pre-auto-gc',
  'post-rewrite',
  'reference-transaction',
];

/** The others. Some of them change what git does merely by existing. */
export const RARE_EVENTS = [
  'pre-receive',
  'update',
  'proc-receive',
  'post-receive',
  'post-update',
  'push-to-checkout',
  'sendemail-validate',
  'post-index-change',
  'p4-changelist',
  'p4-prepare-changelist',
  'p4-post-changelist',
  'p4-pre-submit',
];

export const EVENTS_WITH_INPUT = ['pre-push', 'post-rewrite', 'reference-transaction'];

/** Those with a shim in `hooks/`. Listing that folder instead would let a damaged runtime switch a hook off. */
export const GATE_EVENTS = [
  'post-applypatch',
  'pre-merge-commit',
  'post-commit',
  'post-merge',
  'pre-push',
  'post-rewrite',
  'reference-transaction',
];
