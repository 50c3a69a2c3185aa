import type { Decision, Omission, Reason } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import type { Packet } from '../model/packet.ts';
import type { Receipt, ReviewRecord } from '../model/records.ts';
import { describeLink } from './labels.ts';
import { countOmitted } from './omissions.ts';
import { executionReconciles, isPass, selectionReconciles } from './receipts.ts';
import { summarise } from './summary.ts';

export function packetOf(landing: Landing, decision: Decision): Packet {
  const { commit, surface, receipts, review, waiver } = decision;
  const [head] = landing.range;
  return {
    commit,
    subject: head?.message.split('\n', 1)[0] ?? '',
    decision: decision.outcome === 'allow' ? 'allow' : 'block',
    summary: summarise(decision),
    reasons: decision.reasons.map(publicReason),
    labels: decision.labels,
    expected_test_surface: {
      run_id: head?.evidence.tests?.runId ?? null,
      base_commit: landing.base?.id ?? null,
      head_commit: commit,
      changed_components: surface.changedComponents,
      required_suites: surface.requiredSuites,
      required_cases: surface.requiredCases,
      allowed_omissions: [
        ...surface.excusedSuites.map((excused) => ({ ...excused, reason: 'not needed by this change' })),
        ...(landing.policy.policy?.allowedOmissions ?? []),
      ],
    },
    test_selection: receipts.map(({ suite, command, counts, filters, selectionDigest }) => ({
      suite,
      command,
      discovered: counts.discovered,
      selected: counts.selected,
      deselected: counts.deselected,
      filters,
      selection_digest: selectionDigest,
    })),
    test_execution_receipt: receipts.map(executionOf),
    omissions: decision.omissions.flatMap(omissionRows),
    test_evidence_gate: gateOf(decision),
    review: review && reviewOf(review),
    review_chain: (decision.chain ?? []).map((link) => ({
      head: link.head,
      base: link.base,
      kind: link.kind,
      builders: link.builders,
      reviewers: link.reviews.map(({ reviewer }) => reviewer),
      label: describeLink(link),
    })),
    waiver: waiver && { reason: waiver.reason, by: waiver.by, at: waiver.at },
  };
}

export const publicReason = ({ code, message, details = [], next }: Reason): Packet['reasons'][number] => ({
  code,
  message: [message, ...details].join('\n'),
  next,
});

function executionOf(receipt: Receipt): Packet['test_execution_receipt'][number] {
  const { counts, comparison } = receipt;
  const { suiteDefinition, ...fingerprint } = receipt.fingerprint;
  return {
    suite: receipt.suite,
    evidence: receipt.evidence,
    runners: receipt.runners,
    selection_digest: receipt.executionDigest,
    collected: counts.selected,
    started: counts.started,
    completed: counts.completed,
    passed: counts.passed,
    failed: counts.failed,
    skipped: counts.skipped,
    worker_crashes: receipt.workerCrashes,
    exit_code: receipt.exitCode,
    started_at: receipt.startedAt,
    finished_at: receipt.finishedAt,
    log_digest: receipt.logDigest,
    fingerprint: { ...fingerprint, suite_definition: suiteDefinition },
    failures: receipt.failures,
    baseline:
      comparison?.baseline ?? (comparison?.note === undefined ? null : `no baseline: ${comparison.note}`),
    removed_tests:
      comparison?.removed.flatMap(({ file, tests }) => tests.map((test) => ({ file, test }))) ?? [],
  };
}

function omissionRows({
  kind,
  suite,
  file,
  tests,
  reason,
  filter,
  approvedBy,
}: Omission): Packet['omissions'] {
  const approval = { approved: approvedBy !== null, approved_by: approvedBy ?? undefined };
  return (tests.length > 0 ? tests : [null]).map((test) => ({
    kind,
    suite,
    file,
    test,
    reason,
    filter,
    ...approval,
  }));
}

function gateOf({
  receipts,
  omissions,
  reasons,
  surface,
  needs,
  waiver,
}: Decision): Packet['test_evidence_gate'] {
  const lacks = (missing: Omission['kind']): boolean => omissions.some(({ kind }) => kind === missing);
  const hasAllReceipts = receipts.length === surface.requiredSuites.length;
  const open = countOmitted(omissions.filter(({ approvedBy }) => !approvedBy));
  const obstacle = reasons.find(({ half }) => half !== 'review');
  // A waiver lets the commit through; it does not make its tests ready.
  const isReady = !obstacle && open === 0 && needs.suites.length === 0 && (!waiver || receipts.every(isPass));
  return {
    required_suites_present: !lacks('required_suite_not_started'),
    expected_cases_present: !lacks('expected_case_not_discovered'),
    selection_reconciled: hasAllReceipts && receipts.every(selectionReconciles),
    execution_reconciled: hasAllReceipts && receipts.every(executionReconciles),
    unapproved_omissions: open,
    decision: isReady ? 'ready_for_review' : 'block_ready_for_review',
    next_action: (obstacle ?? reasons[0])?.next ?? null,
  };
}

function reviewOf(review: ReviewRecord): Packet['review'] {
  const { commit, base, builders, reviewer, model, verdict, summary, findings, tokens, costUsd, durationMs } =
    review;
  return {
    head: commit,
    base,
    builders,
    reviewer,
    model,
    verdict,
    summary,
    findings,
    tokens,
    cost_usd: costUsd,
    duration_ms: durationMs,
  };
}
