import { setTimeout as sleep } from 'node:timers/promises';
import { fetchedNotes, fetchNotes, pushNotes, type NotesRemote } from '../evidence/notes-remote.ts';
import { commitNotes, excessOf, findNotes, noteText, readNotes } from '../evidence/notes.ts';
import { SET_KEY_STEP, signingKey } from '../evidence/signatures.ts';
import { statementLine, type Statement } from '../evidence/statements.ts';
import { groupBy, unique } from '../model/collections.ts';
import type { Reason } from '../model/decision.ts';
import { gateCommand, shortId } from '../model/wording.ts';
import { digestOfData } from '../system/digest.ts';
import { GateError } from '../system/errors.ts';
import type { Repository } from '../system/repository.ts';
import { judgePublished, readingOf, readPublished, type Reading } from './judge-published.ts';
import type { Judgement } from './judge.ts';
import { PolicyFiles } from './policy-files.ts';
import { reliedRecords } from './relied-records.ts';
import { signersFor } from './signers.ts';
import { trustOfClone, type Trust } from './trust.ts';

const MAX_ATTEMPTS = 200;
/** A push can lose to one that holds the lock and has not moved the ref yet. */
const ATTEMPTS_WHILE_LOCKED = 5;
const MAX_PAUSE_MS = 4000;

type Line = Pick<Statement, 'commit' | 'line'>;

/** Sends what a remote lacks to reach the same answer on these allowed commits. False if it lacked nothing. */
export async function publishRecords(
  repository: Repository,
  remote: NotesRemote,
  judgements: Judgement[],
): Promise<boolean> {
  const failure = (complaint: string): GateError => new GateError('no_answer', complaint, '');
  const fetchTip = async (): Promise<string | null> => {
    // Two worktrees that push at once also fetch into the same ref at once.
    let complaint = fetchNotes(repository, remote);
    if (complaint?.includes('refs/tegate/'))
      complaint = await sleep(200).then(() => fetchNotes(repository, remote));
    if (complaint) throw failure(complaint);
    return fetchedNotes(repository).get(remote.key) ?? null;
  };
  let tip = await fetchTip();
  const lines: Line[] = [];
  for (const judgement of judgements) lines.push(...(await missingLines(repository, judgement, tip, lines)));
  if (lines.length === 0) return false;

  // The push is never forced, so whoever loses a race adds their lines again on top of the winner's.
  for (let attempt = 1, stalled = 0; ; attempt += 1) {
    const start = Date.now();
    const complaint = pushNotes(repository, remote, withLines(repository, tip, lines));
    if (!complaint) return true;
    await sleep(Math.random() * Math.min((Date.now() - start) * 2 ** attempt, MAX_PAUSE_MS));
    const newer = await fetchTip();
    stalled = newer === tip ? stalled + 1 : 0;
    const patience = /cannot lock|failed to update ref/.test(complaint) ? ATTEMPTS_WHILE_LOCKED : 1;
    if (stalled >= patience || attempt === MAX_ATTEMPTS) throw failure(complaint);
    tip = newer;
  }
}

/** Judges as the remote will, before and after, so that nothing is sent twice and nothing that would not count. */
async function missingLines(
  repository: Repository,
  judgement: Judgement,
  tip: string | null,
  pending: Line[],
): Promise<Line[]> {
  const { landing } = judgement;
  const { commit, range } = landing;
  const files = new PolicyFiles(repository);
  const clone = trustOfClone(repository, files, [commit]);
  const signers = signersFor({ repository, files, trust: clone }, landing);
  const context = { repository, files, trust: trustBehind(clone, judgement) };
  const ids = new Set(range.map(({ id }) => id));
  const read = (lines: Line[]): Reading =>
    readingOf(
      repository,
      lines.map(({ commit: id, line }) => ({ commit: id, lines: [line], excess: null })),
      signers,
    );
  const there = [
    ...readPublished(repository, tip ? [{ tip }] : [], [...ids], signers).statements,
    ...read(pending.filter((line) => ids.has(line.commit))).statements,
  ];
  const judgeWith = (more: Statement[]): Promise<Judgement> =>
    judgePublished(context, landing, () => ({ statements: [...there, ...more], ignored: [] }));
  const suffices = async (more: Statement[]): Promise<boolean> =>
    (await judgeWith(more)).decision.outcome === 'allow';
  if (there.length > 0 && (await suffices([]))) return [];

  // A teammate's statement from another remote is passed on under their signature.
  const passedOn = (judgement.published ?? []).filter(
    ({ line }) => !there.some((each) => each.line === line),
  );
  if (await suffices(passedOn)) return passedOn;

  const known = new Set(
    [...there, ...passedOn].flatMap(({ records }) =>
      records.filter(({ kind }) => kind !== 'tests' && kind !== 'approval').map(digestOfData),
    ),
  );
  const records = reliedRecords(repository, judgement).filter((record) => !known.has(digestOfData(record)));
  const [list] = signers;
  if (list && !signingKey(repository))
    throw new GateError(
      'usage',
      `Only records signed by a key in ${list.name} count, and git has no SSH signing key.`,
      SET_KEY_STEP,
    );
  const { statements, ignored } = read([{ commit, line: statementLine(repository, commit, records) }]);
  if (ignored.length > 0) {
    const message = `It would count for nothing there: ${ignored.join('; ')}.`;
    throw new GateError('usage', message, `have your key listed in ${list?.name ?? 'the signers file'}`);
  }
  const [reason] = (await judgeWith([...passedOn, ...statements])).decision.reasons;
  if (!reason) return [...passedOn, ...statements];
  const message = `${shortId(commit)} would still be refused there: ${reason.message}`;
  throw new GateError('no_answer', message, remedyFor(commit, reason));
}

/** The remote sees less than the clone in names that were redacted, and more in what teammates published. */
const remedyFor = (commit: string, { code, half }: Reason): string =>
  code === 'omissions_open'
    ? 'match them in allowed_omissions by file or by their whole text, as paths and environment values are not published'
    : gateCommand('run', shortId(commit), '--again', '--only', half === 'tests' ? 'tests' : 'review');

/** The range and policy that a judgement had, which the clone no longer gives once the commit has landed. */
function trustBehind(clone: Trust, { landing }: Judgement): Trust {
  const inside = new Set(landing.range.map(({ id }) => id));
  const tips = unique(landing.range.flatMap(({ parents }) => parents)).filter((id) => !inside.has(id));
  const { source, trustedCommit } = landing.policy;
  return { ...clone, tips, firstHead: null, policyPlaces: () => [{ name: source, commit: trustedCommit }] };
}

/** A note that is over a limit counts for nothing, so it is replaced; the history of the notes keeps it. */
function withLines(repository: Repository, tip: string | null, lines: Line[]): string {
  const byCommit = groupBy(lines, ({ commit }) => commit);
  const existing = readNotes(repository, findNotes(repository, tip ? [tip] : [], [...byCommit.keys()]));
  const notes = [...byCommit].map(([commit, added]): [string, string[]] => {
    const earlier = existing.find((note) => note.commit === commit)?.lines ?? [];
    const all = unique([...earlier, ...added.map(({ line }) => line)]);
    const excess = excessOf(Buffer.byteLength(noteText(all)), all.length);
    if (!excess) return [commit, all];
    const next =
      earlier.length > 0
        ? 'git commit --amend --no-edit, for a new note'
        : 'leave fewer tests out by filter, or split the change';
    throw new GateError('no_answer', `The note of ${shortId(commit)} would be ${excess}.`, next);
  });
  return commitNotes(repository, tip, new Map(notes));
}
