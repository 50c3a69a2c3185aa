import type { Decision } from '../model/decision.ts';

export const EXIT = { done: 0, blocked: 1, usage: 2, noAnswer: 3 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const BY_OUTCOME = { allow: EXIT.done, bad: EXIT.blocked, bad_policy: EXIT.usage, no_answer: EXIT.noAnswer };

export const exitCodeOf = (outcome: Decision['outcome']): ExitCode => BY_OUTCOME[outcome];
