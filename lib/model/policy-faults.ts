import type { ErrorObject } from 'ajv';
import { closest } from 'fastest-levenshtein';
import { durationMs } from './duration.ts';
import { DEFAULT_REMOTES, VENDOR_ENGINES, type PolicyFile } from './policy.ts';
import { BUILDER_NAMES } from './builders.ts';

export interface PolicyFault {
  /** The keys that lead to the faulty value. */
  path: string[];
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list, such as [a, b]',
  object: 'a map of keys and values',
  string: 'text',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
};

/** Words the most telling schema error: a misspelt key explains a missing one, so it comes first. */
export function schemaFault(errors: ErrorObject[]): PolicyFault {
  const error = errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0];
  const path = (error?.instancePath.split('/').slice(1) ?? []).map((step) =>
    step.replaceAll('~1', '/').replaceAll('~0', '~'),
  );
  const subject = path.length > 0 ? `"${path.join('.')}"` : 'the policy';
  const params = (error?.params ?? {}) as Record<string, string | string[]>;
  switch (error?.keyword) {
    case 'additionalProperties': {
      const key = String(params.additionalProperty);
      const nearest = closest(key.toLowerCase(), Object.keys(error.parentSchema?.properties as object));
      return { path: [...path, key], message: `unknown key "${key}". Did you mean "${nearest}"?` };
    }
    case 'required':
      return { path, message: `${subject} needs the key "${String(params.missingProperty)}".` };
    case 'enum':
      return unknownName(path, `value of ${subject}`, String(error.data), params.allowedValues as string[]);
    case 'type': {
      const types = [params.type ?? []].flat().map((type) => TYPE_NAMES[type]);
      return { path, message: `${subject} must be ${types.join(', or ')}.` };
    }
    case 'minItems':
    case 'minProperties':
      return { path, message: `${subject} needs at least one entry.` };
    case 'not':
      return { path, message: `${subject} must be a command, or false.` };
    case 'pattern':
      return { path, message: `${subject} ${patternAdvice(String(params.pattern))}.` };
    default:
      return { path, message: `${subject} ${error?.message ?? 'is not valid'}.` };
  }
}

function patternAdvice(pattern: string): string {
  if (pattern.includes('ms|s|m|h')) return 'must be a duration, such as 90s, 4m or 1h';
  return pattern === '\\S' ? 'must not be empty' : 'must be a name in lower case, without spaces';
}

/** The first fault that a schema cannot express: a name that leads nowhere, or an entry that says nothing. */
export function meaningFault(file: PolicyFile): PolicyFault | undefined {
  const [fault] = [
    ...branchFaults(file),
    ...suiteFaults(file),
    ...ruleFaults(file),
    ...omissionFaults(file),
    ...engineFaults(file),
  ];
  return fault;
}

/** A name that can match no branch would leave merges ungated without a word. */
function* branchFaults({ protected: globs, remotes = DEFAULT_REMOTES }: PolicyFile): Generator<PolicyFault> {
  const prefixes = ['refs/heads/', ...remotes.map((remote) => `${remote}/`)];
  const plain = (glob: string): string =>
    glob.slice(prefixes.find((prefix) => glob.startsWith(prefix))?.length);
  // One plain name shows that the writer knows the form, and a branch may well be called `upstream/latest`.
  if (globs?.[0] && globs.every((glob) => plain(glob) !== glob))
    yield {
      path: ['protected'],
      message: `"protected" takes plain branch names, such as "${plain(globs[0])}".`,
    };
  yield* onlyExclusions(['protected'], globs);
}

function* onlyExclusions(path: string[], globs: string[] = []): Generator<PolicyFault> {
  if (globs.length > 0 && globs.every((glob) => glob.startsWith('!')))
    yield {
      path,
      message: `"${path.at(-1)}" only excludes, so it matches nothing. Add a glob such as "**".`,
    };
}

function* suiteFaults({ suites }: PolicyFile): Generator<PolicyFault> {
  for (const [name, { runner, report, timeout }] of Object.entries(suites)) {
    const path = ['suites', name];
    if (runner === 'junit' && !report)
      yield { path, message: `suite "${name}" needs "report" for runner junit.` };
    if (report && runner !== 'junit' && runner !== 'tap') {
      yield {
        path: [...path, 'report'],
        message: `suite "${name}" has a report, so it needs "runner: junit".`,
      };
    }
    if (timeout !== undefined && !durationMs(timeout)) {
      yield { path: [...path, 'timeout'], message: `the timeout of suite "${name}" must be more than 0.` };
    }
  }
}

function* ruleFaults({ rules = [], suites }: PolicyFile): Generator<PolicyFault> {
  for (const [index, rule] of rules.entries()) {
    const path = ['rules', String(index)];
    if (!rule.paths?.length && !rule.owners?.length && !rule.risks?.length) {
      yield { path, message: 'a rule needs "paths", "owners" or "risks".' };
    }
    yield* onlyExclusions([...path, 'paths'], rule.paths);
    yield* unknownNames([...path, 'required_suites'], 'suite', rule.required_suites, Object.keys(suites));
  }
}

function* omissionFaults({ allowed_omissions: entries = [], suites }: PolicyFile): Generator<PolicyFault> {
  for (const [index, { suite, kind, file, test, filter }] of entries.entries()) {
    const path = ['allowed_omissions', String(index)];
    if (!(suite ?? kind ?? file ?? test ?? filter)) {
      yield { path, message: 'an allowed omission needs "suite", "kind", "file", "test" or "filter".' };
    }
    yield* unknownNames([...path, 'suite'], 'suite', suite ? [suite] : [], Object.keys(suites));
  }
}

function* engineFaults({ review = {}, builder }: PolicyFile): Generator<PolicyFault> {
  const commands = Object.keys(review.commands ?? {});
  const engines = [...VENDOR_ENGINES, ...commands];
  yield* unknownNames(['review', 'engines'], 'engine', review.engines, engines);
  yield* unknownNames(['review', 'models'], 'engine', Object.keys(review.models ?? {}), engines);
  // A misspelt builder would let the real one review its own work.
  yield* unknownNames(['builder'], 'builder', builder ? [builder] : [], [...BUILDER_NAMES, ...commands]);
}

function unknownNames(path: string[], noun: string, names: string[] = [], known: string[]): PolicyFault[] {
  return names.filter((name) => !known.includes(name)).map((name) => unknownName(path, noun, name, known));
}

function unknownName(path: string[], noun: string, name: string, known: string[]): PolicyFault {
  const choices = known.length <= 12 ? ` (one of: ${known.join(', ')})` : '';
  return {
    path,
    message: `"${name}" is not a known ${noun}${choices}. Did you mean "${closest(name, known)}"?`,
  };
}
