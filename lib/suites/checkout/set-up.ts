import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SetupState } from '../../model/generated/setup-state.js';
import type { Problem } from '../../model/records.ts';
import { writeJson } from '../../system/write-file.ts';
import type { CheckoutRequest } from '../contract.ts';
import { changesIn } from './changed-files.ts';
import { copyFiles } from './copy-files.ts';
import { holdsDependencies, isIntact, stampKept } from './kept-files.ts';
import { setupStateFile } from './layout.ts';
import { planSetup, type SetupPlan } from './setup-plan.ts';
import { logLine, runStep } from './step.ts';
import { cleanTree, listUntracked, renewDotGit, restoreTrackedFiles, type Entry, type Tree } from './tree.ts';

export interface Site {
  request: CheckoutRequest;
  dir: string;
  trees: Tree[];
  /** The tracked files of all trees. */
  entries: Entry[];
  /** What the last finished setup left. */
  earlier: SetupState | null;
}

export type SetupResult = { problem: Problem } | { executables: string[] };

// Husky's stubs never run here, so they are neither kept nor missed.
const HOOK_STUBS = /(^|\/)\.husky(\/_)?$/;

/** Copies the policy's files and installs dependencies, unless those of an earlier commit still hold. */
export async function setUp(site: Site): Promise<SetupResult> {
  const { request, dir, earlier } = site;
  const copied = await copy(site);
  const plan = await planSetup(request, dir, site.entries, copied);
  const reusable = earlier?.key === plan.key && isIntact(dir, earlier.kept);
  if (reusable && (await reuse(site, plan, earlier))) return earlier;
  // Until the new state is written, nothing here is trusted: a setup may be killed at any point.
  rmSync(setupStateFile(dir), { force: true });
  if (earlier) {
    await restore(site, []);
    await Promise.all(site.trees.map((tree) => cleanTree(tree, [])));
    await copy(site);
  }
  return install(site, plan);
}

async function reuse(site: Site, plan: SetupPlan, earlier: SetupState): Promise<boolean> {
  const { request, dir } = site;
  makeExecutable(dir, earlier.executables);
  if (plan.scripts) {
    // The scripts may write among the dependencies, so they count as part of setup.
    rmSync(setupStateFile(dir));
    if (await runStep(request, 'setup', plan.scripts, dir)) return false;
    await restore(site, earlier.executables);
    writeJson(setupStateFile(dir), earlier, { durable: false });
  }
  return earlier.built.every((path) => existsSync(join(dir, path)));
}

async function install(site: Site, plan: SetupPlan): Promise<SetupResult> {
  const { request, dir, trees } = site;
  const state: SetupState = { key: plan.key, kept: {}, built: [], executables: [] };
  const command = plan.command ?? plan.scripts;
  if (command) {
    const untracked = async (): Promise<string[]> => (await Promise.all(trees.map(listUntracked))).flat();
    const copied = new Set(await untracked());
    const problem = await runStep(request, 'setup', command, dir);
    if (problem) return { problem };
    // Package managers make a workspace's `bin` files executable, and their links need that.
    const changes = (await Promise.all(trees.map(changesIn))).flat();
    state.executables = changes.filter((change) => change.onlyMadeExecutable).map(({ path }) => path);
    await restore(site, state.executables);
    const left = (await untracked()).filter((path) => !copied.has(path) && !HOOK_STUBS.test(path));
    const isKept = (path: string): boolean => holdsDependencies(dir, path) || !(plan.builds || plan.scripts);
    state.kept = stampKept(dir, left.filter(isKept));
    state.built = left.filter((path) => !isKept(path));
  }
  writeJson(setupStateFile(dir), state, { durable: false });
  return state;
}

function copy({ request, dir }: Site): Promise<string[]> {
  return copyFiles(request, dir, (line) => logLine(request, 'setup', line));
}

/** Undoes what setup did to tracked files and to `.git`. */
async function restore({ dir, trees }: Site, executables: string[]): Promise<void> {
  for (const tree of trees) {
    await restoreTrackedFiles(tree);
    await renewDotGit(tree);
  }
  makeExecutable(dir, executables);
}

function makeExecutable(dir: string, paths: string[]): void {
  for (const path of paths.map((name) => join(dir, name)).filter(existsSync)) chmodSync(path, 0o755);
}
