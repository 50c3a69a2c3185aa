import type { Decision } from '../model/decision.ts';
import type { Receipt } from '../model/records.ts';
import { isPass } from './receipts.ts';

/** What a suite did, always with its denominator; null if it never got as far as a result. */
export function describeReceipt(receipt: Receipt): string | null {
  const { suite, evidence, counts } = receipt;
  if (evidence === 'exit-code') return isPass(receipt) ? `${suite} exited 0 (uncounted)` : null;
  const total = counts.selected ?? counts.completed;
  if (total === null || (total === 0 && !counts.discovered)) return null;
  const notes = [
    counts.discovered !== null && `${counts.discovered} discovered`,
    Boolean(counts.failed) && `${counts.failed} failed`,
    Boolean(counts.skipped) && `${counts.skipped} skipped`,
  ].filter(Boolean);
  const basis = counts.selected === null ? 'reported' : 'selected';
  return `${suite} passed ${counts.passed} of ${total} ${basis}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

/** The evidence that is there, a sentence each, and whether it speaks for the commit. */
export function listEvidence({ receipts, chain, surface }: Decision): { text: string; isGood: boolean }[] {
  const reviewers = new Set(chain?.flatMap(({ reviews }) => reviews.map(({ reviewer }) => reviewer)));
  const excused = surface.excusedSuites.map(({ suite }) => suite);
  return [
    ...receipts.map((receipt) => ({ text: describeReceipt(receipt), isGood: isPass(receipt) })),
    { text: excused.length > 0 && `Not needed by this change: ${excused.join(', ')}`, isGood: true },
    { text: reviewers.size > 0 && `ACCEPT from ${[...reviewers].join(' and ')}`, isGood: true },
  ].flatMap(({ text, isGood }) => (text ? [{ text: `${text}.`, isGood }] : []));
}

export const describeEvidence = (decision: Decision): string[] =>
  listEvidence(decision).map(({ text }) => text);

export function summarise(decision: Decision): string {
  const [first] = decision.reasons;
  const missing = decision.reasons.map(({ message }) => message.replace(/\.$/, '')).join('; ');
  return [
    ...describeEvidence(decision),
    first ? `Not ready: ${missing}. Next: ${first.next}` : 'Ready.',
  ].join(' ');
}
