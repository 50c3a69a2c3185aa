import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { decide } from '../decision/decide.ts';
import { INHERITABLE_KINDS } from '../decision/omissions.ts';
import { quotedVariables } from '../evidence/quoted-variables.ts';
import { redactRecords, type Redaction } from '../evidence/redact.ts';
import type { EvidenceRecord, Receipt, TestsRecord } from '../model/records.ts';
import { decodeText } from '../system/decode.ts';
import { digestOfData } from '../system/digest.ts';
import { readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import type { Judgement } from './judge.ts';
import { localEvidence } from './load.ts';
import { policyWorktree } from './policy-files.ts';

/** This clone's own records behind an allowed commit, fit to leave the machine. A teammate's are never among them. */
export function reliedRecords(repository: Repository, judgement: Judgement): EvidenceRecord[] {
  const { landing, decision } = judgement;
  const local = localEvidence(repository);
  const links = decision.chain ?? [];
  // What a waiver overrides goes with it, for all to see.
  const relied = [
    ...decision.receipts,
    ...decision.approvals,
    ...links.flatMap(({ reviews, waiver }) => [...reviews, waiver]),
    decision.review,
  ];
  const digests = new Set(relied.flatMap((each) => (each ? digestOfData(each) : [])));
  const isRelied = (each: EvidenceRecord | Receipt): boolean => digests.has(digestOfData(each));

  const { tests } = local.evidence(landing.commit);
  const receipts = tests?.receipts.filter(isRelied) ?? [];
  const baseTests = landing.base && local.evidence(landing.base.id).tests;
  const needsBaseTests = baseTests && decide({ ...landing, baseTests: undefined }).outcome !== 'allow';
  const records = [
    ...(tests && receipts.length > 0 ? [{ ...tests, receipts }] : []),
    ...(needsBaseTests ? [inheritable(baseTests)] : []),
    ...landing.range.flatMap(({ id }) => {
      const { origin, reviews, waiver } = local.evidence(id);
      const namesBuilders =
        origin && (origin.cleanMerge || origin.builders.length + origin.assumed.length > 0);
      return [
        ...(namesBuilders ? [origin] : []),
        ...[...reviews, ...(waiver ? [waiver] : [])].filter(isRelied),
      ];
    }),
    ...local.approvals.filter(isRelied),
  ];
  return redactRecords(records, redactionOf(repository, judgement));
}

const inheritable = (record: TestsRecord): TestsRecord => ({
  ...record,
  receipts: record.receipts.map((receipt) => ({
    ...receipt,
    omissions: receipt.omissions.filter(({ kind }) => INHERITABLE_KINDS.includes(kind)),
  })),
});

/** Tests saw the user's environment, their suite's, and the dotenv files that `copy` gave them. */
function redactionOf(repository: Repository, { landing, decision }: Judgement): Redaction {
  const { suites = [], copy = [], allowedOmissions = [] } = landing.policy.policy ?? {};
  const dotenvs = copy
    .filter((name) => name.includes('.env'))
    .map((name) => join(policyWorktree(repository) ?? repository.cwd, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => parseEnv(decodeText(readIfPresent(path) ?? Buffer.alloc(0))) as NodeJS.ProcessEnv);
  const environments = [repository.env ?? process.env, ...suites.map(({ env }) => env), ...dotenvs];
  const patterns = allowedOmissions.flatMap(({ test, filter }) => [test, filter]);
  const quoted = [landing.commit, landing.base?.id].flatMap((id) =>
    id ? quotedVariables(repository, id) : [],
  );
  return {
    variables: [...environments.flatMap((env) => Object.entries(env)), ...quoted],
    publicText: [...patterns, ...decision.surface.requiredCases].join('\n'),
  };
}
