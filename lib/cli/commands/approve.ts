import { join } from 'node:path';
import { stepFor } from '../../decision/next-steps.ts';
import { countOmitted } from '../../decision/omissions.ts';
import { describeOmission } from '../../decision/test-reasons.ts';
import { writeRecord } from '../../evidence/write-records.ts';
import { draftPolicy, proposeEntries, type PolicyDraft } from '../../install/save-omissions.ts';
import type { Judgement } from '../../landing/judge.ts';
import { policyWorktree } from '../../landing/policy-files.ts';
import type { Decision, Omission } from '../../model/decision.ts';
import { POLICY_FILE } from '../../model/policy.ts';
import type { ApprovalRecord } from '../../model/records.ts';
import { firstFew, plural } from '../../model/wording.ts';
import { decodeText } from '../../system/decode.ts';
import { readIfPresent } from '../../system/files.ts';
import { readFileAt } from '../../system/git-objects.ts';
import type { Repository } from '../../system/repository.ts';
import { printable, shellQuote } from '../../system/text.ts';
import { replaceFile } from '../../system/write-file.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { confirm, personName, requirePerson } from '../person.ts';
import { policyDiffLines } from '../render/policy-diff.ts';
import { openSubject, reportDecision, type SubjectOptions } from '../subject.ts';
import { stderr } from '../terminal.ts';

interface ApproveOptions extends SubjectOptions {
  reason: string;
  save?: boolean;
}

export async function approve(revision: string, options: ApproveOptions): Promise<ExitCode> {
  const { repository, commit, judge } = openSubject(revision, options);
  const judgement = await judge();
  const { landing, decision } = judgement;
  const { reason, save } = options;
  requirePerson(
    'An approval',
    stepFor(landing, 'approve', '--reason', shellQuote(reason), ...(save ? ['--save'] : [])),
  );

  const by = personName(repository);
  const open = approvable(decision);
  const { edit, trustedDigest } = landing.policy;
  const openEdit = edit && !edit.error && !edit.approval ? edit : null;
  // What a person approved earlier can still be shared; a required case is never waved through for good.
  const personal = decision.omissions.filter(({ approvedBy }) =>
    decision.approvals.some((approval) => approvedBy === `${approval.by}: ${approval.reason}`),
  );
  const toSave = save
    ? [...open, ...personal].filter(({ kind }) => kind !== 'expected_case_not_discovered')
    : [];
  const draft =
    toSave.length > 0
      ? draftPolicy(
          policyWorktree(repository) ?? repository.cwd,
          proposeEntries(toSave, { reason, approved_by: by }),
        )
      : null;
  if (open.length === 0 && !openEdit && !draft) {
    const hasFailed = decision.reasons.some(({ blame }) => blame === 'bad');
    stderr.print(
      `Nothing is open to approval.${hasFailed ? ' A failure or a rejection can never be approved.' : ''}`,
    );
    return reportDecision(repository, judgement, options);
  }

  stderr.print(...proposalLines(repository, judgement, open, Boolean(openEdit), draft));
  if (!(await confirm('Approve?'))) {
    stderr.print('Nothing was approved.');
    return EXIT.blocked;
  }
  const record = (omissions: Omission[], to?: string): ApprovalRecord => ({
    version: 1,
    kind: 'approval',
    commit,
    omissions: omissions.map(({ suite, kind, file, tests }) => ({ suite, kind, file, tests })),
    policyEdit: to && trustedDigest ? { from: trustedDigest, to } : undefined,
    reason,
    by,
    at: new Date().toISOString(),
  });
  if (open.length > 0 || openEdit) writeRecord(repository, record(open, openEdit?.digest));
  if (draft) {
    writeRecord(repository, record([], draft.digest));
    replaceFile(draft.path, draft.text);
    stderr.print(`Saved to ${POLICY_FILE}; commit it to share it.`);
  }
  reportDecision(repository, await judge(), options);
  return EXIT.done;
}

/** Only what a finished run left out: while a suite fails or is still to come, nothing is. */
function approvable({ omissions, reasons }: Decision): Omission[] {
  const blocksWith = (code: string): boolean =>
    reasons.some((reason) => reason.code === code && reason.blame === 'bad');
  return omissions.filter(
    ({ kind, approvedBy }) =>
      !approvedBy &&
      kind !== 'required_suite_not_started' &&
      blocksWith(kind === 'expected_case_not_discovered' ? 'required_case_missing' : 'omissions_open'),
  );
}

function proposalLines(
  repository: Repository,
  { landing }: Judgement,
  open: Omission[],
  editsPolicy: boolean,
  draft: PolicyDraft | null,
): string[] {
  const { colors } = stderr;
  const textAt = (commit: string | null): string => {
    const bytes = commit
      ? readFileAt(repository, commit, POLICY_FILE)
      : readIfPresent(join(policyWorktree(repository) ?? '', POLICY_FILE));
    return bytes ? decodeText(bytes) : '';
  };
  // The diff is against the trusted policy, so no other edit of the working file is approved unseen.
  const diff = (heading: string, text: string): string[] => [
    colors.bold(heading),
    ...policyDiffLines(textAt(landing.policy.trustedCommit), text, colors),
  ];
  return [
    ...(open.length > 0 ? [colors.bold(`${plural(countOmitted(open), 'open omission')}:`)] : []),
    ...firstFew(open.map(describeOmission), 200).map((line) => `  ${printable(line)}`),
    ...(editsPolicy ? diff(`This commit's edit of ${POLICY_FILE}:`, textAt(landing.commit)) : []),
    ...(draft ? diff(`To be saved to ${POLICY_FILE}:`, draft.text) : []),
  ];
}
