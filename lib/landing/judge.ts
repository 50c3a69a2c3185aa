import { decide } from '../decision/decide.ts';
import type { Statement } from '../evidence/statements.ts';
import type { Decision } from '../model/decision.ts';
import type { Landing } from '../model/landing.ts';
import { digestOfParsed, POLICY_FILE } from '../model/policy.ts';
import { git, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { loadLandings, localEvidence, type LandingContext, type LandingRequest } from './load.ts';
import { PolicyFiles, WORKING_FILE } from './policy-files.ts';
import { trustOfClone } from './trust.ts';

/** Git leaves the configured refspecs out when it is given a branch. */
const FETCH_HINT =
  'its author may have published records, which come with a `git fetch` that names no branch';

const UNCOMMITTED_HINT = `the working ${POLICY_FILE} has an edit that is not yet in force, as it is not committed`;

export interface Judgement {
  landing: Landing;
  decision: Decision;
  /** The published statements that it took into account. */
  published?: Statement[];
}

export interface JudgeOptions extends Pick<LandingContext, 'withPaths' | 'inProgress'> {
  /** Leaves out landings on branches that are not protected, which a merge does not gate. */
  protectedOnly?: boolean;
  /** Limits the search for where commits came from, which can cost git calls for each. Default: every landing. */
  tracesOrigins?: (commit: string) => boolean;
}

/** The gate's decision in a clone, for hooks, commands and the worker alike. It starts no work and stores no evidence. */
export async function judgeAll(
  repository: Repository,
  requests: LandingRequest[],
  options: JudgeOptions = {},
): Promise<Judgement[]> {
  const files = new PolicyFiles(repository);
  const trust = trustOfClone(
    repository,
    files,
    requests.map(({ commit }) => commit),
  );
  const gated = options.protectedOnly
    ? requests.filter(({ into }) => into && trust.isProtected(into))
    : requests;
  const context = { ...options, repository, files, trust, openEvidence: () => localEvidence(repository) };
  const own = (await loadLandings(context, gated)).map((landing) => ({ landing, decision: decide(landing) }));
  if (own.every(({ decision }) => decision.outcome === 'allow')) return own;

  const fetched = (await import('../evidence/notes-remote.ts')).fetchedNotes(repository);
  const all =
    fetched.size > 0 ? await (await import('./teammates.ts')).withTeammates(context, own, fetched) : own;
  // Where commits came from only changes the advice for missing evidence, and may cost a look at the reflog.
  const isTraced = ({ decision }: Judgement): boolean =>
    decision.reasons.some(({ blame }) => blame === 'no_answer') &&
    (options.tracesOrigins?.(decision.commit) ?? true);
  const ranges = all.map((judgement, index) =>
    isTraced(judgement) ? (own[index]?.landing.range ?? []) : [],
  );
  const foreignCommits = (await import('./foreign.ts')).foreignAmong(repository, ranges.flat());
  const advised = all.map((judgement: Judgement, index) => {
    const { landing, decision } = judgement;
    const foreign = ranges[index]?.map(({ id }) => id).filter((id) => foreignCommits.has(id)) ?? [];
    const hasUncommittedEdit = decision.outcome !== 'allow' && isUncommittedEdit(files, landing);
    if (foreign.length === 0 && !hasUncommittedEdit) return judgement;
    const informed = { ...landing, foreign, hasUncommittedEdit };
    const mayBeUnfetched = foreign.length > 0 && landing.policy.policy?.publish && !judgement.published;
    const labels = [
      ...decision.labels,
      ...(mayBeUnfetched ? [FETCH_HINT] : []),
      ...(hasUncommittedEdit ? [UNCOMMITTED_HINT] : []),
    ];
    return { ...judgement, landing: informed, decision: { ...decide(informed), labels } };
  });
  const leaders = all
    .filter(
      ({ landing: { into, free }, decision }) =>
        decision.outcome === 'allow' && !free && into && trust.isProtected(into),
    )
    .map(({ landing }) => landing);
  return leaders.reduce((judgements, leader) => adviseBehind(repository, leader, judgements), advised);
}

/** An old tag or branch in a first push cannot be mended, and needs nothing once its protected branch has gone ahead. */
function adviseBehind(repository: Repository, leader: Landing, judgements: Judgement[]): Judgement[] {
  const input = [...judgements.map(({ landing }) => landing.commit), `^${leader.commit}`, ''].join('\n');
  const outside = new Set(splitLines(git(repository, ['rev-list', '--stdin'], { input })));
  const next = `push ${leader.into} by itself first: it holds this commit, which is then trusted`;
  return judgements.map((judgement) => {
    const { landing, decision } = judgement;
    if (landing.into === leader.into || outside.has(landing.commit)) return judgement;
    return {
      ...judgement,
      decision: { ...decision, reasons: decision.reasons.map((reason) => ({ ...reason, next })) },
    };
  });
}

function isUncommittedEdit(files: PolicyFiles, { policy }: Landing): boolean {
  const working = files.first([WORKING_FILE])?.parsed;
  if (!working) return false;
  const digest = digestOfParsed(working);
  if (digest === (policy.policy?.digest ?? policy.trustedDigest)) return false;
  const committed = files.at('HEAD');
  return !committed || digestOfParsed(committed) !== digest;
}

export async function judge(
  repository: Repository,
  request: LandingRequest,
  options?: JudgeOptions,
): Promise<Judgement> {
  const [judgement] = await judgeAll(repository, [request], options);
  if (!judgement) throw new Error(`No decision was made on ${request.commit}.`);
  return judgement;
}
