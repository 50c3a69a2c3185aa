import type { Policy } from '../model/policy.ts';
import { commandOf } from '../review/engines/locate.ts';

const VENDOR_NAMES: Record<string, string> = { claude: 'Anthropic', codex: 'OpenAI', gemini: 'Google' };

export interface Pairing {
  builder: string;
  /** null if no engine may review this builder's work. */
  reviewer: string | null;
}

/** Who would review each builder that is likely here, the policy's own first. */
export function pairings({ builder, review }: Policy, engines: string[]): Pairing[] {
  const builders = new Set([builder, ...engines.filter((engine) => Object.hasOwn(VENDOR_NAMES, engine))]);
  return [...builders].map((name) => ({
    builder: name,
    reviewer:
      engines.find((engine) => engine !== name) ??
      (review.mode === 'same-engine' ? engines[0] : null) ??
      null,
  }));
}

/** Where a review by this engine sends the code. */
export const recipientOf = (engine: string, policy: Policy): string =>
  (commandOf(engine, policy) === null && VENDOR_NAMES[engine]) ||
  `the command "${commandOf(engine, policy)}"`;
