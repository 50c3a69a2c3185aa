import { basename } from 'node:path';
import { holds, isForeign, type Platform } from '../native/condition.ts';
import { readText } from '../native/sources.ts';
import { buildCondition, constraintText } from './constraints.ts';

export interface GoTestFile {
  path: string;
  /** Its tests, fuzz targets and runnable examples; none if it is for another system. */
  tests: string[];
  /** The build constraint, if tags decide whether the file is built. */
  constraint: string | null;
}

// Comments and literals are matched so that nothing inside them is taken for a declaration.
const SYNTAX =
  /(?<comment>\/\/.*|\/\*[^]*?\*\/)|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{}]|\bfunc\s+(?<name>(?:Test|Fuzz|Example)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\((?<parameters>[^)]*)/gu;
const EXPECTED_OUTPUT = /^\/[/*]\s*(unordered )?output:/i;

/** go passes over files and folders that start with `_` or `.`. */
export const isTestFileName = (file: string): boolean =>
  file.endsWith('_test.go') && !/(^|\/)[_.]/.test(file);

/** Reads the declarations from source: listing a test binary would run its TestMain a second time. */
export function readTestFile(path: string, platform: Platform): GoTestFile {
  const source = readText(path);
  const constraint = constraintText(source.slice(0, Math.max(0, source.search(/^package\s/m))));
  const condition = buildCondition(basename(path), constraint);
  return {
    path,
    tests: isForeign(condition, platform) ? [] : declaredTests(source),
    constraint: holds(condition, platform) ? null : constraint,
  };
}

function declaredTests(source: string): string[] {
  const tests = new Set<string>();
  let example = '';
  let depth = 0;
  for (const { 0: token, groups: { comment, name, parameters = '' } = {} } of source.matchAll(SYNTAX)) {
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) example = '';
    else if (name?.startsWith('Example')) example = name;
    else if (name && !/\bM\s*$/.test(parameters)) tests.add(name);
    else if (example && comment && EXPECTED_OUTPUT.test(comment)) tests.add(example);
  }
  return [...tests];
}
