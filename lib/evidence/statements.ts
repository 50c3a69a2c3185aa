import { validate as isRecord } from '../model/generated/record.js';
import { validate as isBody } from '../model/generated/statement.js';
import type { EvidenceRecord } from '../model/records.ts';
import type { GitPlace } from '../system/git.ts';
import { checkSignature, sign, signingKey } from './signatures.ts';

/** What one publisher vouches for about one commit. In a note it is one line: JSON, then a tab and the signature. */
export interface Statement {
  commit: string;
  line: string;
  /** null where no signature was asked for, and so none was checked. */
  signer: string | null;
  records: EvidenceRecord[];
}

/** An allowed-signers file of the trusted side. */
export interface SignerList {
  /** For people. */
  name: string;
  /** null if the file is missing, which lets no one sign. */
  text: string | null;
}

/** Signed if the user has an SSH signing key. One signature covers the commit and all the records. */
export function statementLine(place: GitPlace, commit: string, records: EvidenceRecord[]): string {
  const text = JSON.stringify({ version: 1, commit, records });
  const key = signingKey(place);
  return key ? `${text}\t${sign(place, key, text)}` : text;
}

/** Reads a line of a commit's note, or says why it counts for nothing. Its signer has to be on every list. */
export function readStatement(
  place: GitPlace,
  { commit, line }: Pick<Statement, 'commit' | 'line'>,
  lists: SignerList[],
): Statement | { fault: string } {
  const [text = '', signature = ''] = line.trimEnd().split('\t', 2);
  let signer: string | null = null;
  for (const list of lists) {
    if (list.text === null) return { fault: `from no known signer, as there is no ${list.name}` };
    if (!signature) return { fault: 'unsigned' };
    const check = checkSignature(place, list.text, { text, signature });
    if ('fault' in check) return { fault: `${check.fault} (${list.name})` };
    signer = check.signer;
  }
  const body = parsed(text);
  if (!isBody(body) || !body.records.every((record): record is EvidenceRecord => isRecord(record)))
    return { fault: 'damaged, or in an unknown format' };
  if (body.commit !== commit) return { fault: 'made for another commit' };
  return { commit, line, signer, records: body.records };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
