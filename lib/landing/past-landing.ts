import { decide } from '../decision/decide.ts';
import { readEvidence } from '../evidence/read-records.ts';
import type { Repository } from '../system/repository.ts';
import type { Judgement } from './judge.ts';
import { loadLandings, localEvidence } from './load.ts';
import { PolicyFiles, WORKING_FILE } from './policy-files.ts';
import { trustOfClone } from './trust.ts';

/** A trusted commit needs nothing, but its packet still shows what it landed with, a waiver above all. */
export async function withPastEvidence(repository: Repository, today: Judgement): Promise<Judgement> {
  const { commit, free } = today.landing;
  if (free !== 'trusted') return today;
  const { waiver, tests, reviews } = readEvidence(repository, commit);
  const then = waiver ?? tests?.receipts.findLast(({ comparison }) => comparison)?.comparison ?? reviews[0];
  if (!then) return today;

  const files = new PolicyFiles(repository);
  const tips = then.base ? [then.base] : [];
  const places = [
    ...tips.map((base) => ({ name: 'its base', commit: base })),
    { name: 'this commit', commit },
    WORKING_FILE,
  ];
  const trust = {
    ...trustOfClone(repository, files, [commit]),
    tips,
    firstHead: null,
    policyPlaces: () => places,
  };
  const context = {
    repository,
    files,
    trust,
    withPaths: true,
    openEvidence: () => localEvidence(repository),
  };
  const [landing] = await loadLandings(context, [{ commit }]);
  if (!landing) return today;
  const past = decide(landing);
  const labels = [...today.decision.labels, ...(past.outcome === 'allow' ? past.labels : [])];
  return { landing, decision: { ...past, outcome: 'allow', reasons: [], labels } };
}
