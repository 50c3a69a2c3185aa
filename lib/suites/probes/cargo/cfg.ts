import type { Condition, Platform } from '../native/condition.ts';

/** The names that the target settles, from the output of `rustc --print cfg`. */
export function rustPlatform(printed: string): Platform {
  const facts = new Set(printed.split('\n'));
  return (name) => {
    if (name === 'test') return true;
    return printed && /^(unix$|windows$|target_)/.test(name) ? facts.has(name) : undefined;
  };
}

/** Several predicates that must all hold, each as written inside `cfg(…)`. */
export function cfgCondition(predicates: string[]): Condition {
  const tokens = predicates.join(',').match(/(?:all|any|not)\s*\(|\)|\w+(?:\s*=\s*"[^"]*")?/g) ?? [];
  const list = (): Condition[] => {
    const operands: Condition[] = [];
    for (let token; (token = tokens.shift()) && token !== ')';) {
      const operator = token.slice(0, 3) as 'all' | 'any' | 'not';
      operands.push(token.endsWith('(') ? { operator, operands: list() } : token.replace(/\s*=\s*/, '='));
    }
    return operands;
  };
  return { operator: 'all', operands: list() };
}
