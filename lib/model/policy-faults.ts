import type { ErrorObject } from 'ajv';
import { closest } from 'fastest-levenshtein';
import { durationMs } from './duration.ts';
import { VENDOR_ENGINES, type PolicyFile } from './policy.ts';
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
  const [fault] = [...suiteFaults(file), ...ruleFaults(file), ...omissionFaults(file), ...engineFaults(file)];
  return fault;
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
