import { groupBy } from '../model/collections.ts';
import type { Omission, Reason } from '../model/decision.ts';
import type { Landing, RangeCommit } from '../model/landing.ts';
import type { Receipt } from '../model/records.ts';
import { firstFew, plural } from '../model/wording.ts';
import { approveStep, missingEvidence, remedyFor, stepFor } from './next-steps.ts';
import { countOmitted } from './omissions.ts';
import { faultsOf, startedNoRunner } from './receipts.ts';
import type { TestEvidence } from './test-evidence.ts';

const DETAIL_LINES = 8;

export function testReasons(landing: Landing, head: RangeCommit, tests: TestEvidence): Reason[] {
  const { needs, hasFailed } = tests;
  const untried = needs.suites
    .filter(({ tried }) => !tried || landing.inProgress.tests)
    .map(({ name }) => name);
  const isStale = (name: string): boolean =>
    head.evidence.tests?.receipts.some(({ suite }) => suite === name) ?? false;
  const missing = untried.map((name) =>
    landing.inProgress.tests
      ? `${name} has no result yet`
      : isStale(name)
        ? `${name} has only a stale receipt, made under another suite definition`
        : `${name} never started`,
  );
  if (needs.comparison && untried.length === 0)
    missing.push('The run has not been compared with the trusted base');

  const reasons = [
    ...tests.receipts
      .filter(({ suite }) => !untried.includes(suite))
      .flatMap((receipt) => faultReasons(landing, receipt)),
    ...missing.map((what) => missingEvidence(landing, 'tests', what)),
  ];
  // A run that is still to come may settle an omission, and after a failure no approval would help.
  if (hasFailed || missing.length > 0) return reasons;
  const open = tests.omissions.filter(
    ({ approvedBy, kind }) => !approvedBy && kind !== 'required_suite_not_started',
  );
  const unanswered = new Set(needs.suites.map(({ name }) => name));
  const cases = open.filter(({ kind }) => kind === 'expected_case_not_discovered');
  const others = open.filter(
    (omission) => !cases.includes(omission) && !unanswered.has(omission.suite ?? ''),
  );
  return [
    ...reasons,
    ...cases.map((omission) => caseReason(landing, omission, unanswered.size > 0)),
    ...(others.length > 0 ? [omissionsReason(landing, others)] : []),
  ];
}

export const fixStep = (landing: Landing): string =>
  `fix the change and commit again; the output is in ${stepFor(landing, 'show', '--log')}`;

function faultReasons(landing: Landing, receipt: Receipt): Reason[] {
  const failures = receipt.failures.map(
    ({ file, test, message }) =>
      `${test}${file ? ` (${file})` : ''}: ${message.trim().split('\n', 3).join(' ').slice(0, 300)}`,
  );
  return faultsOf(receipt).map(({ code, outcome, message }, index) => {
    const [headline = '', ...output] = message.split('\n');
    return {
      code,
      blame: outcome,
      half: 'tests',
      message: `${receipt.suite}${startedNoRunner(receipt) ? ' never started' : ''}: ${headline}`,
      details: [...output, ...(index === 0 ? firstFew(failures, DETAIL_LINES) : [])],
      log: receipt.logDigest ? receipt.suite : undefined,
      next: outcome === 'bad' ? fixStep(landing) : (remedyFor(landing, code) ?? stepFor(landing, 'run')),
    };
  });
}

function caseReason(landing: Landing, { tests, reason }: Omission, maybeElsewhere: boolean): Reason {
  return {
    code: 'required_case_missing',
    blame: maybeElsewhere ? 'no_answer' : 'bad',
    half: 'tests',
    message: `${tests.join(', ')} ${reason === 'not_found' ? 'was not found' : `was ${reason}`}, and is a required case.`,
    next: maybeElsewhere
      ? stepFor(landing, 'run')
      : `make it run and commit again, or have a person run ${approveStep(landing)}`,
  };
}

function omissionsReason(landing: Landing, open: Omission[]): Reason {
  const kinds = [...groupBy(open, ({ kind }) => kind)].map(
    ([kind, groups]) => `${countOmitted(groups)} ${kind}`,
  );
  return {
    code: 'omissions_open',
    blame: 'bad',
    half: 'tests',
    message: `${plural(countOmitted(open), 'omission')} not approved: ${kinds.join(', ')}.`,
    details: firstFew(open.map(describeOmission), DETAIL_LINES),
    next: `make them run and commit again, or have a person run ${approveStep(landing)}`,
  };
}

export function describeOmission({ kind, suite, file, tests, reason, filter }: Omission): string {
  const what = [firstFew(tests, 3).join(', '), file].filter(Boolean).join(' in ');
  return `${kind}${suite ? ` in ${suite}` : ''}: ${what || 'unnamed tests'} (${filter ?? reason})`;
}
