import { unique } from '../model/collections.ts';
import type { Surface } from '../model/decision.ts';
import { globMatcher } from '../model/globs.ts';
import type { ChangedPath, Landing } from '../model/landing.ts';
import { POLICY_FILE, type Policy, type Rule } from '../model/policy.ts';

/** What the whole range requires. Wherever the rules are silent, that is everything. */
export function expectedSurface({ change, range }: Landing, policy: Policy): Surface {
  const matchers = policy.rules.map((rule) => ({ rule, matches: pathMatcher(rule) }));
  const rulesFor = (paths: ChangedPath[]): Rule[] =>
    matchers.filter(({ matches }) => paths.some(matches)).map(({ rule }) => rule);
  const rulesForRisk = (risk: string): Rule[] =>
    policy.rules.filter(({ risks }) => risks?.some((name) => sameName(name, risk)));

  const risks = trailerValues(range, 'Risk').flatMap((value) => value.split(/\s*,\s*/));
  const direct = change.paths.map((path) => rulesFor([path]));
  const groups = [
    ...direct,
    ...change.dependents.map(({ paths }) => rulesFor(paths)),
    ...risks.map(rulesForRisk),
  ];
  const matched = unique(groups.flat());
  const isUnruled = change.paths.length === 0 || groups.some((rules) => rules.length === 0);

  const allSuites = policy.suites.map(({ name }) => name);
  const requiredCases = unique([
    ...matched.flatMap((rule) => rule.required_cases ?? []),
    ...trailerValues(range, 'Requires-Test'),
  ]);
  const named = new Set(matched.flatMap((rule) => rule.required_suites ?? allSuites));
  const requiredSuites = isUnruled ? allSuites : allSuites.filter((suite) => named.has(suite));

  // No rule excuses the files that define the gate from review.
  const gateFiles = [POLICY_FILE, policy.signers, policy.review.instructions];
  const isReviewExcused =
    direct.length > 0 &&
    [...direct, ...risks.map(rulesForRisk)].every(
      (rules) => rules.length > 0 && rules.every(({ review }) => review === false),
    ) &&
    !change.paths.some(({ path }) => gateFiles.includes(path));

  const excuse = matched.map(describeRule).join('; ');
  return {
    changedComponents: unique([
      ...change.paths.map(({ path }) => path),
      ...change.dependents.map(({ folder }) => folder),
    ]),
    requiredSuites,
    requiredCases,
    excusedSuites: allSuites
      .filter((suite) => !requiredSuites.includes(suite))
      .map((suite) => ({ suite, rule: excuse })),
    reviewRequired: policy.review.mode !== 'off' && !isReviewExcused,
  };
}

function pathMatcher({ paths = [], owners = [] }: Rule): (changed: ChangedPath) => boolean {
  // A folder may be named without its slash.
  const matchesPath = globMatcher(
    paths.flatMap((glob) => (/\*|\/$/.test(glob) ? glob : [glob, `${glob}/**`])),
  );
  return (changed) =>
    matchesPath(changed.path) || changed.owners.some((owner) => owners.some((name) => sameName(name, owner)));
}

const bareName = (name: string): string => name.replace(/^@/, '').toLowerCase();
const sameName = (a: string, b: string): boolean => bareName(a) === bareName(b);

/** Any line counts, not only git's final paragraph: a squash indents and scatters them, and they can only add. */
function trailerValues(range: Landing['range'], key: string): string[] {
  const trailer = new RegExp(`^[ \\t]*${key}[ \\t]*:[ \\t]*(\\S.*)$`, 'gim');
  return unique(
    range.flatMap(({ message }) => [...message.matchAll(trailer)].map(([, value = '']) => value.trim())),
  );
}

function describeRule({ paths, owners, risks }: Rule): string {
  return Object.entries({ paths, owners, risks })
    .flatMap(([key, values]) => (values ? [`${key}: ${values.join(', ')}`] : []))
    .join(', ');
}
