/** Something declared in a Rust source file. */
export interface Declaration {
  /** The inline modules around it, then its name. */
  path: string[];
  /** The `cfg` predicates on it and around it. */
  gates: string[];
}

export interface Outline {
  tests: Declaration[];
  /** `mod name;`, with its `#[path]`. */
  modules: (Declaration & { file?: string })[];
  /** Macro calls, each named by its first argument. */
  calls: (Declaration & { macro: string })[];
  /** The macros defined here that declare a test named by their first argument. */
  testMacros: string[];
}

const TOKEN =
  /\/\/.*|\/\*|[bc]?r(#*)"[^]*?"\1|"[^"\\]*(?:\\[^][^"\\]*)*"|'(?:\\.[^']*|[^'\\])'|(?:r#)?[\p{L}\p{N}_]+|\S/gu;
const TEST_ATTRIBUTE = /^(\w+::)*(test|rstest|test_case|quickcheck)($|\()/;
const OPENING = new Set('([{');
const CLOSING = new Set(')]}');

/** Finds tests without compiling, which is the only cheap way to see those that `cfg` removes. */
export function outlineOf(source: string): Outline {
  const outline: Outline = { tests: [], modules: [], calls: [], testMacros: [] };
  const tokens = tokenize(source);
  const outer: Declaration[] = [];
  let scope: Declaration = { path: [], gates: [] };
  let attributes: string[] = [];
  let earlierBranches: string[] = [];
  const declare = (...name: string[]): Declaration => ({
    path: [...scope.path, ...name],
    gates: [...scope.gates, ...gatesOf(attributes)],
  });

  for (let at = 0; at < tokens.length; at++) {
    const [token = '', next = '', third = '', fourth = ''] = [
      tokens[at],
      tokens[at + 1],
      tokens[at + 2],
      tokens[at + 3],
    ];
    if (token === '#' && (next === '[' || (next === '!' && third === '['))) {
      const start = at + (next === '[' ? 1 : 2);
      at = groupEnd(tokens, start);
      const attribute = tokens.slice(start + 1, at).join('');
      if (next === '[') attributes.push(attribute);
      else scope.gates.push(...gatesOf([attribute]));
    } else if (token === 'macro_rules' && next === '!') {
      const start = at + 4;
      at = groupEnd(tokens, at + 3);
      if (declaresTest(tokens.slice(start, at).join(' '))) outline.testMacros.push(third);
      attributes = [];
    } else if (token === 'fn' && attributes.some((attribute) => TEST_ATTRIBUTE.test(attribute))) {
      outline.tests.push(declare(next));
    } else if (token === 'mod' && third === ';') {
      const file = attributes.map((attribute) => /^path="(.*)"$/.exec(attribute)?.[1]).find(Boolean);
      outline.modules.push({ ...declare(next), file });
    } else if (next === '!' && OPENING.has(third)) {
      outline.calls.push({ ...declare(fourth), macro: token });
    } else if (token === 'else' && earlierBranches.length > 0) {
      // The branches of cfg_if!.
      attributes.push(...earlierBranches.map((gate) => `cfg(not(${gate}))`));
    } else if (token === '{') {
      outer.push(scope);
      scope = declare(...(tokens[at - 2] === 'mod' ? tokens.slice(at - 1, at) : []));
      attributes = [];
    } else if (token === '}') {
      const closed = scope;
      scope = outer.pop() ?? scope;
      earlierBranches = closed.gates.slice(scope.gates.length).slice(-1);
      attributes = [];
    } else if (token === ';') attributes = [];
  }
  return outline;
}

/** Whether the doc comments hold a code block that rustdoc would test. */
export function hasDoctests(source: string): boolean {
  const fences = [...source.matchAll(/^[ \t]*\/\/[/!][ \t]*```+(.*)/gm)];
  const rustTags = /^([\s,]|rust|no_run|should_panic|compile_fail|edition\d+|E\d+)*$/;
  return fences.some(([, tags = ''], index) => index % 2 === 0 && rustTags.test(tags));
}

const gatesOf = (attributes: string[]): string[] =>
  attributes.filter((attribute) => attribute.startsWith('cfg(')).map((attribute) => attribute.slice(4, -1));

function declaresTest(macroBody: string): boolean {
  const parameter = /^. \$ (\w+) : ident/.exec(macroBody)?.[1];
  return (
    Boolean(parameter) &&
    macroBody.includes('test ]') &&
    new RegExp(`(fn|mod) \\$ ${parameter} `).test(macroBody)
  );
}

function groupEnd(tokens: string[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    if (OPENING.has(tokens[at] ?? '')) depth++;
    else if (CLOSING.has(tokens[at] ?? '') && --depth === 0) return at;
  }
  return tokens.length;
}

function tokenize(source: string): string[] {
  const tokens: string[] = [];
  const pattern = new RegExp(TOKEN);
  for (let token; (token = pattern.exec(source)?.[0]);) {
    if (token === '/*') pattern.lastIndex = commentEnd(source, pattern.lastIndex);
    else if (!token.startsWith('//')) tokens.push(token);
  }
  return tokens;
}

/** Block comments nest. */
function commentEnd(source: string, start: number): number {
  const edge = /\/\*|\*\//g;
  edge.lastIndex = start;
  for (let depth = 1, found; (found = edge.exec(source)?.[0]);) {
    depth += found === '/*' ? 1 : -1;
    if (depth === 0) return edge.lastIndex;
  }
  return source.length;
}
