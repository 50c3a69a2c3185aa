import type { Link } from './decision.ts';
import type { Finding, OmissionKind, Failure, Receipt, ReviewRecord } from './records.ts';

/** What `show` prints. Its keys are a contract with outside tools. */
export interface Packet {
  commit: string;
  subject: string;
  decision: 'allow' | 'block';
  /** One honest sentence or two: what passed, of how many, and what is not ready. */
  summary: string;
  reasons: { code: string; message: string; next: string }[];
  labels: string[];
  expected_test_surface: {
    run_id: string | null;
    base_commit: string | null;
    head_commit: string;
    changed_components: string[];
    required_suites: string[];
    required_cases: string[];
    allowed_omissions: {
      suite?: string;
      kind?: string;
      file?: string;
      test?: string;
      filter?: string;
      reason?: string;
      rule?: string;
      approved_by?: string;
    }[];
  };
  test_selection: {
    suite: string;
    command: string;
    discovered: number | null;
    selected: number | null;
    deselected: number | null;
    filters: Record<string, string>;
    selection_digest: string | null;
  }[];
  test_execution_receipt: {
    suite: string;
    evidence: Receipt['evidence'];
    runners: string[];
    selection_digest: string | null;
    collected: number | null;
    started: number | null;
    completed: number | null;
    passed: number | null;
    failed: number | null;
    skipped: number | null;
    worker_crashes: number;
    exit_code: number | null;
    started_at: string;
    finished_at: string;
    log_digest: string | null;
    fingerprint: {
      tree: string;
      lockfiles: Record<string, string>;
      tools: Record<string, string>;
      suite_definition: string;
    };
    failures: Failure[];
    /** The commit that it was compared with, or `no baseline: <why>`. */
    baseline: string | null;
    removed_tests: { file: string | null; test: string }[];
  }[];
  omissions: {
    kind: OmissionKind;
    suite: string | null;
    file: string | null;
    test: string | null;
    reason: string;
    filter?: string;
    approved: boolean;
    approved_by?: string;
  }[];
  test_evidence_gate: {
    required_suites_present: boolean;
    expected_cases_present: boolean;
    selection_reconciled: boolean;
    execution_reconciled: boolean;
    unapproved_omissions: number;
    decision: 'ready_for_review' | 'block_ready_for_review';
    next_action: string | null;
  };
  review: {
    head: string;
    base: string | null;
    builders: string[];
    reviewer: string;
    model: string | null;
    verdict: ReviewRecord['verdict'];
    summary: string;
    findings: Finding[];
    tokens: ReviewRecord['tokens'];
    cost_usd: number | null;
    duration_ms: number;
  } | null;
  review_chain: {
    head: string;
    base: string | null;
    kind: Link['kind'];
    builders: string[];
    reviewers: string[];
    label: string;
  }[];
  waiver: { reason: string; by: string; at: string } | null;
}
