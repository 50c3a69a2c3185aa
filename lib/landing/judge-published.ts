import { decide } from '../decision/decide.ts';
import { findNotes, readNotes, type Note } from '../evidence/notes.ts';
import { readStatement, type SignerList, type Statement } from '../evidence/statements.ts';
import { unique } from '../model/collections.ts';
import type { Landing } from '../model/landing.ts';
import { firstFew, shortId } from '../model/wording.ts';
import type { GitPlace } from '../system/git.ts';
import type { Judgement } from './judge.ts';
import { loadLandings, type LandingContext, type LandingRequest } from './load.ts';
import { NO_OWN_EVIDENCE, withStatements, type OwnEvidence } from './published-evidence.ts';

const IGNORED_SHOWN = 5;

export type JudgingContext = Omit<LandingContext, 'openEvidence'>;

/** What the notes of a range amount to. */
export interface Reading {
  statements: Statement[];
  /** A sentence on each kind of line that counts for nothing. */
  ignored: string[];
}

/** The versions of the notes that there are. */
export interface NotesTip {
  tip: string;
  /** Not from a remote that confers trust, so its records count only under `signers`. */
  isStranger?: boolean;
}

export function readPublished(
  place: GitPlace,
  tips: NotesTip[],
  commits: string[],
  signers: SignerList[],
): Reading {
  const counting = tips.filter(({ isStranger }) => !isStranger || signers.length > 0).map(({ tip }) => tip);
  const blobs = findNotes(
    place,
    tips.map(({ tip }) => tip),
    commits,
  );
  const notes = readNotes(
    place,
    blobs.filter(({ tip }) => counting.includes(tip)),
  );
  const { statements, ignored } = readingOf(place, notes, signers);
  const strange = blobs.filter(({ commit }) => !notes.some((note) => note.commit === commit));
  const why = "from a remote that confers no trust, where only the policy's signers count";
  return { statements, ignored: [...ignored, ...strange.map(({ commit }) => ignoredLabel(commit, why))] };
}

export function readingOf(place: GitPlace, notes: Omit<Note, 'tip'>[], signers: SignerList[]): Reading {
  const reading: Reading = { statements: [], ignored: [] };
  const seen = new Set<string>();
  for (const { commit, lines, excess } of notes) {
    if (excess) reading.ignored.push(ignoredLabel(commit, `the note is ${excess}`));
    for (const line of lines) {
      if (seen.has(commit + line)) continue;
      seen.add(commit + line);
      const read = readStatement(place, { commit, line }, signers);
      if ('fault' in read) reading.ignored.push(ignoredLabel(commit, read.fault));
      else reading.statements.push(read);
    }
  }
  return reading;
}

/** The one loader and the one decision, over published records. `read` gets the commits of the range. */
export async function judgePublished(
  context: JudgingContext,
  request: LandingRequest,
  read: (commits: string[]) => Reading,
  own: OwnEvidence = NO_OWN_EVIDENCE,
): Promise<Required<Judgement>> {
  let reading: Reading = { statements: [], ignored: [] };
  const openEvidence: LandingContext['openEvidence'] = ([range]) => {
    reading = read(range?.commits.map(({ id }) => id) ?? []);
    return withStatements(own, request.commit, reading.statements);
  };
  const [landing] = await loadLandings({ ...context, openEvidence }, [request]);
  if (!landing) throw new Error(`No decision was made on ${request.commit}.`);
  restoreCommands(landing);
  const decision = decide(landing);
  const labels = [...decision.labels, ...usedLabel(reading.statements), ...ignoredLabels(reading)];
  return { landing, decision: { ...decision, labels }, published: reading.statements };
}

export const ignoredLabels = ({ ignored }: Reading): string[] => firstFew(unique(ignored), IGNORED_SHOWN);

export const ignoredLabel = (commit: string, why: string): string =>
  `ignored published records of ${shortId(commit)}: ${why}`;

function usedLabel(statements: Statement[]): string[] {
  const signers = unique(statements.flatMap(({ signer }) => signer ?? []));
  if (statements.length === 0) return [];
  return signers.length > 0
    ? [`uses published records, signed by ${signers.join(', ')}`]
    : ['uses published records, which anyone who can push may have written: the policy names no signers'];
}

/** A published receipt has no command, but its definition says which one ran. */
function restoreCommands({ range, policy }: Landing): void {
  for (const receipt of range[0]?.evidence.tests?.receipts ?? []) {
    const { suiteDefinition } = receipt.fingerprint;
    receipt.command ||=
      policy.policy?.suites.find(({ definition }) => definition === suiteDefinition)?.run ?? '';
  }
}
