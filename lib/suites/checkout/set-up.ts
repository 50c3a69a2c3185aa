import { chmodSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { SetupState } from '../../model/generated/setup-state.js';
import type { Problem } from '../../model/records.ts';
import { writeJson } from '../../system/write-file.ts';
import type { CheckoutRequest } from '../contract.ts';
import { cleanOwnCrates } from './cargo-target.ts';
import { changesIn } from './changed-files.ts';
import { copyFiles } from './copy-files.ts';
import { holdsDependencies, isIntact, stampKept } from './kept-files.ts';
import { setupStateFile } from './layout.ts';
import { LOCKFILE, planSetup, type SetupPlan } from './setup-plan.ts';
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

// Neither kept nor missed: husky's stubs never run here, and the others are caches of the sources.
const DISPOSABLE = /(^|\/)(\.husky(\/_)?|__pycache__|\.turbo|\.nx|\.wireit)$/;

/** Copies the policy's files and installs dependencies, unless those of an earlier commit still hold. */
export async function setUp(site: Site): Promise<SetupResult> {
  const { request, dir, earlier } = site;
  let copied = await copy(site);
  const plan = await planSetup(request, dir, site.entries, copied);
  if (earlier?.key === plan.key && isIntact(dir, earlier.kept) && (await refresh(site, plan, earlier))) {
    const isWhole = earlier.built.every((path) => existsSync(join(dir, path)));
    return isWhole ? earlier : install(site, plan, copied);
  }
  if (earlier) {
    distrustSetup(dir);
    await restore(site, []);
    await Promise.all(site.trees.map((tree) => cleanTree(tree, [])));
    copied = await copy(site);
  }
  return install(site, plan, copied);
}

/** Redoes the part of setup that depends on the sources. False if that fails. */
async function refresh(site: Site, plan: SetupPlan, earlier: SetupState): Promise<boolean> {
  const { request, dir } = site;
  makeExecutable(dir, earlier.executables);
  const commands = [
    ...earlier.crates.flatMap((folder) => cleanOwnCrates(dir, folder)),
    plan.scripts ?? [],
  ].flat();
  if (commands.length === 0) return true;
  distrustSetup(dir);
  if (await runStep(request, 'setup', commands.join(' && '), dir)) return false;
  await restore(site, earlier.executables);
  writeJson(setupStateFile(dir), earlier, { durable: false });
  return true;
}

async function install(site: Site, plan: SetupPlan, copiedPaths: string[]): Promise<SetupResult> {
  const { request, dir, trees } = site;
  const state: SetupState = { key: plan.key, kept: {}, built: [], executables: [], crates: plan.crates };
  const command = plan.command ?? plan.scripts;
  if (command) {
    distrustSetup(dir);
    const problem = await runStep(request, 'setup', command, dir);
    if (problem) return { problem };
    // Package managers make a workspace's `bin` files executable, and their links need that.
    const changes = (await Promise.all(trees.map(changesIn))).flat();
    state.executables = changes.filter((change) => change.onlyMadeExecutable).map(({ path }) => path);
    await restore(site, state.executables);
    const copied = new Set(copiedPaths);
    const targets = plan.crates.map((folder) => posix.join(folder, 'target'));
    const untracked = (await Promise.all(trees.map(listUntracked))).flat();
    const left = untracked.filter((path) => !copied.has(path) && !DISPOSABLE.test(path));
    const isKept = (path: string): boolean =>
      LOCKFILE.test(path) ||
      holdsDependencies(dir, path) ||
      !(plan.builds || plan.scripts || targets.includes(path));
    state.kept = stampKept(dir, left.filter(isKept), copied);
    state.built = left.filter((path) => !isKept(path));
  }
  writeJson(setupStateFile(dir), state, { durable: false });
  return state;
}

/** Until the state is written again, no dependency is kept: a setup may be killed at any point. */
const distrustSetup = (dir: string): void => rmSync(setupStateFile(dir), { force: true });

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
  for (const path of paths.map((name) => join(dir, name))) {
    if (existsSync(path) && lstatSync(path).isFile()) chmodSync(path, 0o755);
  }
}
