/** A Go build constraint or a Rust `cfg` predicate. */
export type Condition = string | { operator: 'all' | 'any' | 'not'; operands: Condition[] };

/** Whether a name holds on this machine; undefined for those that a command can choose, such as features. */
export type Platform = (name: string) => boolean | undefined;

/** undefined where the answer depends on a name that the platform does not settle. */
export function holds(condition: Condition, platform: Platform): boolean | undefined {
  if (typeof condition === 'string') return platform(condition);
  const values = condition.operands.map((operand) => holds(operand, platform));
  if (condition.operator === 'not') return values[0] === undefined ? undefined : !values[0];
  const decisive = condition.operator === 'any';
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}

/** True for code that only another system can build; false for code that is switched off everywhere. */
export const isForeign = (condition: Condition, platform: Platform): boolean =>
  holds(condition, platform) === false && holds(condition, () => undefined) !== false;
