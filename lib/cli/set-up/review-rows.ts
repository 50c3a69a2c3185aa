import { pairings, recipientOf } from '../../install/review-plan.ts';
import { VENDOR_ENGINES, type Policy } from '../../model/policy.ts';
import { gateCommand } from '../../model/wording.ts';
import { installCommand, VENDORS } from '../../review/engines/vendors.ts';
import { note, ok, problem, type Row } from './rows.ts';

/** Who will review whom and where that sends the code, or the ways to get a reviewer. */
export function reviewRows(policy: Policy, engines: string[]): Row[] {
  if (policy.review.mode === 'off')
    return [note('Review', 'off, as the policy says: tests alone decide, and no code is sent anywhere')];
  const pairs = pairings(policy, engines);
  const reviewed = pairs.flatMap(({ builder, reviewer }) => {
    if (!reviewer) return [];
    const whom =
      reviewer === builder
        ? 'its own work (same-engine)'
        : `what ${builder === 'human' ? 'a person' : builder} builds`;
    return ok('Review', `${reviewer} reviews ${whom}: the code is sent to ${recipientOf(reviewer, policy)}`);
  });
  const unreviewed = pairs.find(({ reviewer }) => !reviewer)?.builder;
  if (!unreviewed) return reviewed;

  const [only] = engines;
  const absent = policy.review.engines.find((name) => VENDOR_ENGINES.includes(name) && name !== unreviewed);
  const vendor = VENDORS.get(absent ?? '');
  const choices = [
    ...(vendor ? [installCommand(vendor)] : []),
    gateCommand('install --review same-engine'),
    gateCommand('install --review off'),
  ];
  const ways = only
    ? `Add a second engine, let ${only} review itself`
    : 'Add an engine (for same-engine, the builder itself)';
  const message = `nobody can review what ${unreviewed} builds, so that cannot land. ${ways}, or do without reviews:`;
  const isUsualBuilder = unreviewed === policy.builder;
  const row = isUsualBuilder
    ? problem('Review', message, 'run one of the commands under Review')
    : note('Review', message);
  return [...reviewed, { ...row, details: choices }];
}
