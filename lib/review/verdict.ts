import schema from '../../schemas/verdict.schema.json' with { type: 'json' };
import { validate } from '../model/generated/verdict.js';
import type { ReviewRecord } from '../model/records.ts';
import { parseJson } from './json.ts';

export type Verdict = Pick<ReviewRecord, 'verdict' | 'summary' | 'findings'>;

const MAX_REPLY_CHARACTERS = 500_000;

/** The schema as structured output wants it: every property required, and no others. */
export const STRICT_VERDICT_SCHEMA = JSON.stringify(schema, (key, value: { properties?: object }) => {
  if (key === '$schema') return undefined;
  return value.properties
    ? { ...value, required: Object.keys(value.properties), additionalProperties: false }
    : value;
});

/** The verdict in a reply, or what is wrong with the reply. */
export function readVerdict(reply: string, commit: string): Verdict | { wrong: string } {
  const text = reply.trim();
  if (!text) return { wrong: 'gave an empty reply' };
  if (text.length > MAX_REPLY_CHARACTERS)
    return { wrong: `gave a reply of more than ${MAX_REPLY_CHARACTERS} characters` };
  // Models like to put JSON in a code block. JSON amid prose could be a quotation, so it does not count.
  const data = parseJson(/^```(?:json)?\s(.*)```$/is.exec(text)?.[1] ?? text);
  if (data === undefined) return { wrong: 'replied with text that is not a JSON verdict' };
  if (!validate(data)) {
    const [error] = validate.errors ?? [];
    return {
      wrong: `replied with JSON that is not a verdict (${error?.instancePath || 'it'} ${error?.message})`,
    };
  }
  if (data.commit !== commit) return { wrong: 'gave a verdict that names another commit' };
  const findings = data.findings.map(({ severity, file = null, line = null, message }) => ({
    severity,
    file,
    line,
    message,
  }));
  const rejects = findings.some(({ severity }) => severity !== 'minor');
  return { verdict: rejects ? 'CHANGES_REQUIRED' : data.verdict, summary: data.summary, findings };
}

export const isRejection = ({ verdict }: Verdict): boolean => verdict !== 'ACCEPT';

/** One verdict for the parts of a change. Rejections come first. */
export function combineVerdicts(parts: Verdict[]): Verdict {
  const ordered = parts.toSorted((a, b) => Number(isRejection(b)) - Number(isRejection(a)));
  const findings = new Map(
    ordered.flatMap((part) => part.findings).map((finding) => [JSON.stringify(finding), finding]),
  );
  return {
    verdict: parts.some(isRejection) ? 'CHANGES_REQUIRED' : 'ACCEPT',
    summary: [...new Set(ordered.map(({ summary }) => summary))].join('\n'),
    findings: [...findings.values()],
  };
}
