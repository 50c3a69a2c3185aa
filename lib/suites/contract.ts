import type { Policy, Suite } from '../model/policy.ts';
import type { InventoryFile, Problem, Receipt } from '../model/records.ts';
import type { Repository } from '../system/repository.ts';

export interface CheckoutRequest {
  repository: Repository;
  commit: string;
  policy: Policy;
  /** The user's worktree that `copy` takes files from. */
  worktree: string | null;
  /** The whole environment for setup and build. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

/** A checkout of exactly the commit, set up and built; or why there is none. */
export type Checkout =
  | { ready: true; dir: string; trackedFiles: string[]; lockfiles: Record<string, string> }
  | { ready: false; problem: Problem };

export interface SuiteRequest {
  suite: Suite;
  /** The policy's other suites: a file that one of them names in `files` is not this suite's by convention. */
  otherSuites: Suite[];
  dir: string;
  trackedFiles: string[];
  /** The whole environment, before the suite's own `env` and the probes. */
  env: NodeJS.ProcessEnv;
  logFile: string;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

/** What one run shows by itself, before it is compared with a baseline. */
export interface SuiteRun {
  receipt: Omit<Receipt, 'fingerprint' | 'comparison'>;
  /** The versions of the runners and languages that took part. */
  tools: Record<string, string>;
  /** Every file that was loaded, with every test that was seen. */
  inventory: InventoryFile[];
}
