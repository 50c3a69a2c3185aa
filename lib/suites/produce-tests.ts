import { INHERITABLE_KINDS } from '../decision/omissions.ts';
import { currentReceipt, faultsOf, isPass } from '../decision/receipts.ts';
import { readEvidence } from '../evidence/read-records.ts';
import type { Judgement } from '../landing/judge.ts';
import type { Landing } from '../model/landing.ts';
import type { Policy, Suite } from '../model/policy.ts';
import type { InventoryFile, OmissionGroup, Problem, Receipt } from '../model/records.ts';
import { shortId } from '../model/wording.ts';
import type { Repository } from '../system/repository.ts';
import { nearestBaseline } from './baselines.ts';
import { compareWithBaseline, markRunElsewhere, stateOfCase } from './compare.ts';
import type { CheckoutRequest } from './contract.ts';
import { readInventory, storeInventory, storeReceipts } from './receipt-store.ts';
import { runAtCommit, unstartedReceipt, type CommitRun } from './run-at-commit.ts';

export interface TestsRequest extends Omit<CheckoutRequest, 'commit' | 'policy'> {
  /** Asked for with `run`, which also repeats what gave no answer. */
  explicit: boolean;
  rejudge: () => Promise<Judgement>;
  onReceipt: (receipt: Receipt) => unknown;
}

/** Runs the suites that a commit lacks, and compares them with the trusted base. */
export async function produceTests(first: Judgement, request: TestsRequest): Promise<void> {
  const ran = new Set<string>();
  let judgement = first;
  // One round is the rule. Another follows if a required case was in none of the suites that ran.
  for (let hasCompared = false; ; hasCompared = true, judgement = await request.rejudge()) {
    const { landing, decision } = judgement;
    const [{ policy }, [head]] = [landing.policy, landing.range];
    if (!policy || !head) return;
    const required = policy.suites.filter(({ name }) => decision.surface.requiredSuites.includes(name));
    const isDue = (suite: Suite): boolean =>
      decision.needs.suites.some(({ name, tried }) => name === suite.name && (!tried || request.explicit)) ||
      (decision.needs.comparison && !readInventory(request.repository, head.id, suite));
    const suites = required.filter((suite) => !ran.has(suite.name) && isDue(suite));
    if (suites.length === 0 && (hasCompared || !decision.needs.comparison)) return;

    suites.forEach(({ name }) => ran.add(name));
    await runAndStore(
      { ...request, policy, commit: head.id, tree: head.tree, base: landing.base?.id ?? null, suites },
      request.onReceipt,
    );
    await compareReceipts({ request, landing, policy }, required, decision.surface.requiredCases);
  }
}

/** Gives every suite that still lacks a result the same "no answer". */
export function recordUnanswered(
  repository: Repository,
  { landing, decision }: Judgement,
  problem: Problem,
): void {
  const [head] = landing.range;
  const lacksResult = ({ name }: Suite): boolean =>
    decision.needs.suites.some((needed) => needed.name === name) ||
    decision.receipts.some(
      ({ suite, comparison }) => suite === name && decision.needs.comparison && !comparison,
    );
  const suites = landing.policy.policy?.suites.filter(lacksResult) ?? [];
  if (head && suites.length > 0)
    storeReceipts(
      repository,
      head.id,
      suites.map((suite) => unstartedReceipt(suite, head.tree, problem)),
    );
}

async function runAndStore(run: CommitRun, onReceipt?: TestsRequest['onReceipt']): Promise<void> {
  for await (const { suite, receipt, inventory } of runAtCommit(run)) {
    if (inventory) storeInventory(run.repository, run.commit, suite, inventory);
    storeReceipts(run.repository, run.commit, [receipt]);
    onReceipt?.(receipt);
  }
}

interface Comparing {
  request: TestsRequest;
  landing: Landing;
  policy: Policy;
}

async function compareReceipts(
  comparing: Comparing,
  suites: Suite[],
  requiredCases: string[],
): Promise<void> {
  const { repository } = comparing.request;
  const { commit, base, range } = comparing.landing;
  const { tests } = readEvidence(repository, commit);
  const runs = suites.flatMap((suite) => {
    const receipt = currentReceipt(tests, suite, range[0]?.tree ?? '');
    return receipt ? [{ suite, receipt, inventory: readInventory(repository, commit, suite) }] : [];
  });
  // After a failure nothing that a baseline shows could change the decision.
  if (runs.some(({ receipt }) => faultsOf(receipt).some(({ outcome }) => outcome === 'bad'))) return;
  const passes = runs.flatMap(({ inventory, ...run }) =>
    inventory && isPass(run.receipt) ? [{ ...run, inventory }] : [],
  );

  const compared: Receipt[] = [];
  for (const { suite, receipt, inventory } of passes) {
    const own = receipt.omissions
      .filter(({ kind }) => kind !== 'vanished')
      .map((group) => ({ ...group, inherited: undefined }));
    const { omissions, ...baseline } = await settleBaseline(comparing, suite, own, inventory);
    const others = new Map(
      passes.filter((run) => run.suite !== suite).map((run) => [run.suite.name, run.inventory]),
    );
    const cases = requiredCases.map((name) => ({ name, state: stateOfCase(name, inventory) }));
    compared.push({
      ...receipt,
      omissions: markRunElsewhere(omissions, others),
      comparison: { base: base?.id ?? null, ...baseline, cases },
    });
  }
  if (compared.length > 0) storeReceipts(repository, commit, compared);
}

type Settled = ReturnType<typeof compareWithBaseline> & { baseline: string | null; note?: string };

/** Runs the trusted base only if no ancestor has a run, or if an older one shows a difference. */
async function settleBaseline(
  { request, landing, policy }: Comparing,
  suite: Suite,
  omissions: OmissionGroup[],
  inventory: InventoryFile[],
): Promise<Settled> {
  const { repository } = request;
  const { base } = landing;
  const uncompared = { omissions, removed: [], baseline: null };
  if (!base || suite.runner === 'exit-code') return uncompared;
  const compare = (): Settled | null => {
    const baseline = nearestBaseline(
      repository,
      base,
      suite,
      landing.change.paths.map(({ path }) => path),
    );
    return baseline && { ...compareWithBaseline(omissions, inventory, baseline), baseline: baseline.commit };
  };
  const differs = ({ kind, inherited }: OmissionGroup): boolean =>
    kind === 'vanished' || (INHERITABLE_KINDS.includes(kind) && !inherited);
  const nearest = compare();
  if (nearest && (nearest.baseline === base.id || !nearest.omissions.some(differs))) return nearest;

  const baseProblem = (): Problem | undefined =>
    currentReceipt(readEvidence(repository, base.id).tests, suite, base.tree)?.problems[0];
  const known = baseProblem();
  if (!known || (request.explicit && known.outcome === 'no_answer')) {
    const onProgress = (text: string): void => request.onProgress(`baseline ${shortId(base.id)}, ${text}`);
    await runAndStore({
      ...request,
      policy,
      commit: base.id,
      tree: base.tree,
      base: base.id,
      suites: [suite],
      onProgress,
    });
  }
  return (
    compare() ?? {
      ...uncompared,
      note: `${shortId(base.id)} could not run: ${baseProblem()?.code ?? 'unknown'}`,
    }
  );
}
