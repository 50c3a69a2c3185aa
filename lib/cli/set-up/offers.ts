import { pairings } from '../../install/review-plan.ts';
import { draftPolicy, proposeEntries } from '../../install/save-omissions.ts';
import { standingOmissions } from '../../install/trial.ts';
import { POLICY_FILE, type Policy, type ReviewMode } from '../../model/policy.ts';
import { decodeText } from '../../system/decode.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { replaceFile } from '../../system/write-file.ts';
import { confirm, personName } from '../person.ts';
import { policyDiffLines } from '../render/policy-diff.ts';
import { stdout } from '../terminal.ts';
import { rowLines, type Row } from './rows.ts';
import { trySuites } from './try-suites.ts';

/** Asks what to do where the builder's work would have no reviewer. Undefined keeps waiting for a second engine. */
export async function offerReviewMode(policy: Policy, engines: string[]): Promise<ReviewMode | undefined> {
  const isUnreviewed = pairings(policy, engines).some(({ reviewer }) => !reviewer);
  if (policy.review.mode !== 'different-engine' || !isUnreviewed) return undefined;
  const [only] = engines;
  stdout.print(
    only
      ? `A review should come from another engine than the builder, and only ${only} is on PATH.`
      : 'A review needs an AI CLI (claude, codex or gemini), and none is on PATH.',
  );
  if (only && (await confirm(`Let ${only} review its own work (same-engine)?`))) return 'same-engine';
  return (await confirm('Turn reviews off, so that tests alone decide?')) ? 'off' : undefined;
}

/** Offers to run the suites once, and to allow what they leave out. Returns what the run showed. */
export async function offerTrial(repository: Repository, policy: Policy): Promise<Row[]> {
  if (!(await confirm('Try the tests now, in a clean checkout of the last commit?'))) return [];
  const { rows, results } = await trySuites(repository, policy);
  stdout.print('', ...rowLines(repository, rows), '');
  const omissions = standingOmissions(results);
  if (omissions.length === 0) return rows;

  const approval = { reason: 'left out before the gate was installed', approved_by: personName(repository) };
  const draft = draftPolicy(repository.cwd, proposeEntries(omissions, approval));
  const current = decodeText(readIfPresent(draft.path) ?? Buffer.alloc(0));
  stdout.print(
    'Tests that are left out block a push until they are allowed:',
    ...policyDiffLines(current, draft.text, stdout.colors),
  );
  if (await confirm(`Allow them in ${POLICY_FILE}?`)) replaceFile(draft.path, draft.text);
  stdout.print('');
  return rows;
}
