import { posix } from 'node:path';
import { isMap, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { decodeText } from '../system/decode.ts';
import { digest, digestOfData } from '../system/digest.ts';
import { messageOf } from '../system/errors.ts';
import { durationMs } from './duration.ts';
import { validate } from './generated/policy.js';
import { DEFAULT_REMOTES, POLICY_FILE, VENDOR_ENGINES } from './policy.ts';
import type { ParsedPolicy, Policy, PolicyFile, Suite, SuiteEntry } from './policy.ts';
import { meaningFault, schemaFault } from './policy-faults.ts';

const MAX_POLICY_BYTES = 1024 * 1024;

export function parsePolicy(bytes: Uint8Array): ParsedPolicy {
  const invalid = (message: string, line?: number): ParsedPolicy => ({
    valid: false,
    digest: digest(bytes),
    error: `${POLICY_FILE}${line ? ` line ${line}` : ''}: ${message}`,
  });
  if (bytes.length > MAX_POLICY_BYTES) return invalid('the file is larger than the limit of 1 MiB.');

  const lineCounter = new LineCounter();
  const document = parseDocument(decodeText(bytes), { lineCounter, merge: true, prettyErrors: false });
  const [syntaxError] = [...document.errors, ...document.warnings];
  if (syntaxError) {
    const message =
      syntaxError.code === 'MULTIPLE_DOCS' ? 'a second "---" starts another document' : syntaxError.message;
    return invalid(`${message}.`, lineCounter.linePos(syntaxError.pos[0]).line);
  }
  keepEnvAsTyped(document);

  let file: unknown;
  try {
    file = withoutEmptyKeys(document.toJS() ?? {});
  } catch (error) {
    return invalid(`${messageOf(error)}. A glob that starts with * needs quotes.`);
  }
  const fault = validate(file) ? meaningFault(file) : schemaFault(validate.errors ?? []);
  if (fault) return invalid(fault.message, lineCounter.linePos(offsetOf(document, fault.path)).line);
  return { valid: true, policy: withDefaults(file as PolicyFile) };
}

/** YAML would read `PYTHON: 3.10` as 3.1. */
function keepEnvAsTyped(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || key.value !== 'env' || !isMap(value)) return;
      for (const { value: entry } of value.items)
        if (isScalar(entry) && typeof entry.value === 'number') entry.value = entry.source;
    },
  });
}

/** Commenting out all that is under `rules:` leaves a key with no value, which means no rules. */
function withoutEmptyKeys(file: unknown): unknown {
  if (typeof file !== 'object' || file === null || Array.isArray(file)) return file;
  const mayBeEmpty = ['exempt', 'copy', 'rules', 'allowed_omissions', 'review'];
  return Object.fromEntries(
    Object.entries(file).filter(([key, value]) => value !== null || !mayBeEmpty.includes(key)),
  );
}

/** Where the deepest existing part of a path begins. */
function offsetOf(document: Document, path: string[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    offset = ((pair?.key ?? node) as { range?: number[] } | undefined)?.range?.[0] ?? offset;
  }
  return offset;
}

function withDefaults(file: PolicyFile): Policy {
  const review = file.review ?? {};
  return {
    digest: digestOfData(file),
    protected: file.protected ?? null,
    exempt: file.exempt ?? [],
    remotes: file.remotes ?? DEFAULT_REMOTES,
    builder: file.builder ?? 'claude',
    setup: typeof file.setup === 'boolean' ? false : (file.setup ?? null),
    build: file.build ?? null,
    copy: file.copy ?? [],
    pushWaitMs: durationMs(file.push_wait ?? '4m') ?? 0,
    publish: file.publish ?? false,
    signers: file.signers ? posix.normalize(file.signers) : null,
    suites: Object.entries(file.suites).map(([name, entry]) => suiteWithDefaults(name, entry, file)),
    rules: file.rules ?? [],
    allowedOmissions: file.allowed_omissions ?? [],
    review: {
      engines: review.engines ?? VENDOR_ENGINES,
      mode: review.mode ?? 'different-engine',
      when: review.when ?? 'commit',
      reuse: review.reuse ?? false,
      instructions: review.instructions ? posix.normalize(review.instructions) : null,
      models: review.models ?? {},
      dailyLimit: review.daily_limit ?? 100,
      commands: review.commands ?? {},
    },
  };
}

function suiteWithDefaults(name: string, entry: SuiteEntry, { setup, build, copy = [] }: PolicyFile): Suite {
  const shape = {
    run: entry.run,
    env: Object.fromEntries(Object.entries(entry.env ?? {}).map(([key, value]) => [key, String(value)])),
    runner: entry.runner ?? 'auto',
    report: entry.report ?? null,
    files: entry.files ?? null,
  };
  const definition = digestOfData({ ...shape, setup, build, copy });
  return { name, ...shape, timeoutMs: durationMs(entry.timeout ?? '20m') ?? 0, definition };
}
