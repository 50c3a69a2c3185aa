import type { Suite } from '../../model/policy.ts';

export interface DetectedSuite {
  /** The ecosystem, which tells apart suites that share a folder. */
  kind: string;
  folder: string;
  /** From the folder. */
  run: string;
  runner: Suite['runner'];
  /** The test runner that was recognised, if any. */
  tool: string | null;
  env?: Record<string, string>;
}
