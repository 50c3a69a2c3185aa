import type { AllowedOmission, Rule, SuiteEntry } from './generated/policy.js';

export type { AllowedOmission, PolicyFile, Rule, SuiteEntry } from './generated/policy.js';

export const POLICY_FILE = 'tegate.yaml';
export const DEFAULT_REMOTES = ['origin', 'upstream'];
export const VENDOR_ENGINES = ['codex', 'claude', 'gemini'];

/** A valid policy with its defaults filled in. */
export interface Policy {
  /** Of the content, so comments and layout do not change it. */
  digest: string;
  /** null: the default branch. */
  protected: string[] | null;
  exempt: string[];
  remotes: string[];
  builder: string;
  /** null: detect it. */
  setup: string | false | null;
  build: string | null;
  copy: string[];
  pushWaitMs: number;
  publish: boolean;
  signers: string | null;
  suites: Suite[];
  rules: Rule[];
  allowedOmissions: AllowedOmission[];
  review: ReviewPolicy;
}

export interface Suite {
  name: string;
  run: string;
  env: Record<string, string>;
  runner: NonNullable<SuiteEntry['runner']>;
  report: string | null;
  /** null: the runner's conventions. */
  files: string[] | null;
  timeoutMs: number;
  /** A digest of everything in the policy that shapes a run. A receipt with another one is stale. */
  definition: string;
}

export type ReviewMode = 'different-engine' | 'same-engine' | 'off';

export interface ReviewPolicy {
  engines: string[];
  mode: ReviewMode;
  when: 'commit' | 'push';
  reuse: boolean;
  instructions: string | null;
  models: Record<string, string>;
  dailyLimit: number;
  commands: Record<string, { run: string }>;
}

export type ParsedPolicy = { valid: true; policy: Policy } | { valid: false; digest: string; error: string };

export const digestOfParsed = (parsed: ParsedPolicy): string =>
  parsed.valid ? parsed.policy.digest : parsed.digest;
