import type { ReviewNeed, Surface } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import type { Policy } from '../model/policy.ts';
import type { Repository } from '../system/repository.ts';

export interface ReviewRequest {
  repository: Repository;
  landing: Landing;
  policy: Policy;
  need: ReviewNeed;
  surface: Surface;
  /** The branch whose earlier rounds count towards a pause. */
  branch: string | null;
  /** Where command engines and instructions are while the policy is only a working file. */
  worktree: string | null;
  /** Asked for with `run`, which also tries resting engines. */
  explicit: boolean;
  /** The whole environment, with the PATH of whoever asked. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}
