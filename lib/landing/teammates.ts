import { join } from 'node:path';
import { recordsDir } from '../evidence/layout.ts';
import { OWN_NOTES } from '../evidence/notes-remote.ts';
import { findNotes } from '../evidence/notes.ts';
import { unique } from '../model/collections.ts';
import type { Reason } from '../model/decision.ts';
import { DEFAULT_REMOTES } from '../model/policy.ts';
import type { EvidenceRecord } from '../model/records.ts';
import { GateError } from '../system/errors.ts';
import { listIfPresent } from '../system/files.ts';
import {
  ignoredLabel,
  ignoredLabels,
  judgePublished,
  readPublished,
  type JudgingContext,
  type NotesTip,
} from './judge-published.ts';
import type { Judgement } from './judge.ts';
import { localEvidence } from './load.ts';
import { signersFor } from './signers.ts';

/** Refusals that someone's approval or waiver settles. Any other that blames the change is this clone's last word. */
const SETTLED_BY_PEOPLE = ['omissions_open', 'required_case_missing'];

const isFinal = ({ blame, code }: Reason): boolean =>
  code === 'record_unreadable' || (blame === 'bad' && !SETTLED_BY_PEOPLE.includes(code));

/** Fills in what this clone lacks from the notes that it has fetched, by remote. */
export async function withTeammates(
  context: JudgingContext,
  judgements: Judgement[],
  fetched: Map<string, string>,
): Promise<Judgement[]> {
  const isOpen = ({ decision }: Judgement): boolean => decision.outcome !== 'allow';
  const idsOf = ({ landing }: Judgement): string[] => landing.range.map(({ id }) => id);
  const commits = unique(judgements.filter(isOpen).flatMap(idsOf));
  let noted: Set<string> | undefined;
  const results: Judgement[] = [];
  for (const judgement of judgements) {
    try {
      noted ??= new Set(
        findNotes(context.repository, [...fetched.values()], commits).map(({ commit }) => commit),
      );
      const mayGain = isOpen(judgement) && idsOf(judgement).some((id) => noted?.has(id));
      results.push(mayGain ? await filledIn(context, judgement, fetched) : judgement);
    } catch (error) {
      // The clone can still make its own evidence.
      if (!(error instanceof GateError)) throw error;
      const labels = isOpen(judgement) ? [ignoredLabel(judgement.landing.commit, error.message)] : [];
      results.push(labelled(judgement, labels));
    }
  }
  return results;
}

/** Each remote's notes, with those of a remote that the policy does not name marked as a stranger's. */
export function notesTips(
  { files, trust }: JudgingContext,
  commit: string,
  fetched: Map<string, string>,
): NotesTip[] {
  const parsed = files.first(trust.policyPlaces(commit, null))?.parsed;
  const trusted = parsed?.valid ? parsed.policy.remotes : DEFAULT_REMOTES;
  return [...fetched].map(([remote, tip]) => ({
    tip,
    isStranger: remote !== OWN_NOTES && !trusted.includes(remote),
  }));
}

async function filledIn(
  context: JudgingContext,
  local: Judgement,
  fetched: Map<string, string>,
): Promise<Judgement> {
  const { repository } = context;
  const { commit, range } = local.landing;
  const tips = notesTips(context, commit, fetched);
  const reading = readPublished(
    repository,
    tips,
    range.map(({ id }) => id),
    signersFor(context, local.landing),
  );
  if (reading.statements.length === 0) return labelled(local, ignoredLabels(reading));

  const rejected = new Set(range.filter(({ rejections }) => rejections.length > 0).map(({ id }) => id));
  // `run --again` asks for a new result, which the published copy of the old one must not stand in for.
  const wasWithdrawn = ({ commit: id, kind }: EvidenceRecord): boolean =>
    listIfPresent(join(recordsDir(repository, id), 'history')).some((name) => name.split('.')[1] === kind);
  const overrules = (record: EvidenceRecord): boolean =>
    record.kind === 'waiver' ? rejected.has(record.commit) : record.kind !== 'origin' && wasWithdrawn(record);
  const judgeWithout = (isLeftOut: (record: EvidenceRecord) => boolean): Promise<Judgement> =>
    judgePublished(context, local.landing, () => reading, {
      ...localEvidence(repository),
      overrules: (record) => overrules(record) || isLeftOut(record),
    });
  if (!local.decision.reasons.some(isFinal)) {
    const informed = await judgeWithout(() => false);
    if (informed.decision.outcome === 'allow' || informed.decision.outcome === 'no_answer') return informed;
  }

  // Someone else's failure must not keep this clone from finding out for itself, nor their waiver undo what it found.
  // The builders and the links still count, or a review would cover them again, and perhaps by their own builder.
  const isOutcome = (record: EvidenceRecord): boolean =>
    record.kind === 'review'
      ? record.verdict !== 'ACCEPT'
      : record.kind !== 'origin' && record.commit === commit;
  const hasOwnNote = reading.statements.some((statement) => statement.commit === commit);
  return labelled(
    await judgeWithout(isOutcome),
    hasOwnNote ? [ignoredLabel(commit, 'they do not make it ready')] : [],
  );
}

const labelled = ({ decision, ...rest }: Judgement, labels: string[]): Judgement => ({
  ...rest,
  decision: { ...decision, labels: [...decision.labels, ...labels] },
});
