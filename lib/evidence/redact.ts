import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { memoize } from '../model/collections.ts';
import type { EvidenceRecord, Receipt } from '../model/records.ts';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH(?!OR_)/i;
const ABSOLUTE_PATH = /(?<=^|file:\/\/|[^\w./~*)\]}>-])(\/[\w.@-]+)(?:\/[^\s/'"`:,;()<>[\]]+)+/g;
const WINDOWS_PATH = /\b[A-Z]:[\\/][^\s'"`:,;()<>]+/g;
const URL_CREDENTIALS = /(?<=:\/\/)[^/@\s]+@/g;

export interface Redaction {
  /** Variables, as pairs, since two suites may give one name different values. */
  variables: [name: string, value: string | undefined][];
  /** What the policy matches tests by. It is in the repository already, and has to stay as it is. */
  publicText: string;
}

type Redact = (text: string) => string;

/**
 * The records as they may leave the machine. What came from a log or a command line is dropped, as no decision reads it.
 * Names and people's and engines' words stay, less paths and environment values.
 */
export function redactRecords(records: EvidenceRecord[], redaction: Redaction): EvidenceRecord[] {
  const path = pathRedactor(redaction.publicText);
  const values = valueRedactor(redaction);
  const text: Redact = (raw) => path(values(raw)).replace(URL_CREDENTIALS, '');
  // A tracked file's name is public, whatever variable happens to hold a part of it.
  const file = (name: string | null): string | null => name && (isAbsolute(name) ? text(name) : name);
  const named = <T extends { file: string | null; tests: string[] }>(group: T): T => ({
    ...group,
    file: file(group.file),
    tests: group.tests.map(text),
  });
  const mapValues = (fields: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, text(value)]));

  const receipt = ({ comparison, fingerprint, ...rest }: Receipt): Receipt => ({
    ...rest,
    command: '',
    filters: mapValues(rest.filters),
    fingerprint: { ...fingerprint, tools: mapValues(fingerprint.tools) },
    problems: rest.problems.map((problem) => ({ ...problem, message: problem.code.replaceAll('_', ' ') })),
    failures: rest.failures.map((failure) => ({
      file: file(failure.file),
      test: text(failure.test),
      message: '',
    })),
    omissions: rest.omissions.map((group) => ({
      ...named(group),
      reason: text(group.reason),
      filter: group.filter && text(group.filter),
    })),
    comparison: comparison && {
      ...comparison,
      note: comparison.note && 'the cause stays with the publisher',
      removed: comparison.removed.map(named),
    },
  });

  return records.flatMap((record): EvidenceRecord[] => {
    switch (record.kind) {
      case 'origin':
        return [{ ...record, runnable: false }];
      case 'tests':
        return [{ ...record, receipts: record.receipts.map(receipt) }];
      case 'review': {
        const findings = record.findings.map((each) => ({
          ...each,
          file: file(each.file),
          message: text(each.message),
        }));
        return [
          { ...record, model: record.model && path(record.model), summary: text(record.summary), findings },
        ];
      }
      case 'waiver':
        return [{ ...record, reason: text(record.reason) }];
      case 'approval':
        return [{ ...record, reason: text(record.reason), omissions: record.omissions.map(named) }];
      case 'review-failure':
        return [];
    }
  });
}

/** A path is local if its first folder exists here, so a route such as /api/users stays. */
function pathRedactor(publicText: string): Redact {
  const isLocal = memoize(existsSync);
  return (text) =>
    text
      .replace(ABSOLUTE_PATH, (path, top: string) =>
        isLocal(top) && !publicText.includes(path) ? '<path>' : path,
      )
      .replace(WINDOWS_PATH, '<path>');
}

/** A short value is ordinary text, unless its name says that it is a secret. */
export const mayBeSecret = (name: string, value: string): boolean =>
  value.length >= (SECRET_NAME.test(name) ? 6 : 12);

export function valueRedactor({ variables, publicText }: Redaction): Redact {
  const hidden = variables
    .map(([name, value = '']) => ({ name, value }))
    .filter(({ name, value }) => mayBeSecret(name, value) && !publicText.includes(value))
    .sort((a, b) => b.value.length - a.value.length);
  return (text) =>
    hidden.reduce(
      (rest, { name, value }) => (rest.includes(value) ? rest.replaceAll(value, () => `$${name}`) : rest),
      text,
    );
}
