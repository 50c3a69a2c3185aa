import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckoutState } from '../../model/generated/checkout-state.js';
import { validate } from '../../model/generated/setup-state.js';
import { digest } from '../../system/digest.ts';
import { messageOf } from '../../system/errors.ts';
import { readJsonOrNull } from '../../system/files.ts';
import { writeJson } from '../../system/write-file.ts';
import type { Checkout, CheckoutRequest } from '../contract.ts';
import { compiledCrates } from './cargo-target.ts';
import { sweepKept } from './kept-files.ts';
import { checkoutDir, checkoutStateFile, setupStateFile, stateDir } from './layout.ts';
import { claimCache } from './prune.ts';
import { remove } from './remove.ts';
import { setUp, type Site } from './set-up.ts';
import { LOCKFILE } from './setup-plan.ts';
import { readSource } from './source.ts';
import { clearLogs, logLine, runStep } from './step.ts';
import { checkOutSubmodules } from './submodules.ts';
import { checkOutTree, cleanTree, openTree, renewDotGit } from './tree.ts';

/** Brings the repository's kept checkout to exactly the commit, then sets it up and builds it. */
export async function prepareCheckout(request: CheckoutRequest): Promise<Checkout> {
  request.signal.throwIfAborted();
  clearLogs(request);
  try {
    return await setUpAndBuild(await checkOutOrStartOver(request));
  } catch (error) {
    request.signal.throwIfAborted();
    const log = logLine(request, 'setup', messageOf(error));
    const cause = messageOf(error).split('\n')[0]?.replace(/\.$/, '');
    const message = `The commit could not be checked out: ${cause}. The log is ${log}`;
    return { ready: false, problem: { code: 'checkout_failed', outcome: 'no_answer', message } };
  }
}

async function checkOutOrStartOver(request: CheckoutRequest): Promise<Site> {
  request.onProgress('checking out');
  const dir = checkoutDir(claimCache(request.repository));
  try {
    return await checkOut(request, dir);
  } catch (error) {
    request.signal.throwIfAborted();
    logLine(request, 'setup', `Starting from a new checkout, after: ${messageOf(error)}`);
    await remove(stateDir(dir));
    await remove(dir);
    return checkOut(request, dir);
  }
}

async function checkOut(request: CheckoutRequest, dir: string): Promise<Site> {
  const { repository, commit, env, signal } = request;
  rmSync(checkoutStateFile(dir), { force: true });
  const earlier = readJsonOrNull(setupStateFile(dir), validate);
  const worktree = request.worktree ?? repository.worktree ?? repository.commonDir;
  const place = { dir, prefix: '', commit, env, signal };
  const source = await readSource([repository.commonDir], worktree, env);
  await openTree(place, source);
  await sweepKept(dir, earlier?.kept ?? {});
  const top = await checkOutTree(place, source);
  const trees = [
    top,
    ...(await checkOutSubmodules(top, worktree, (line) => logLine(request, 'setup', line))),
  ];
  const kept = earlier ? [...Object.keys(earlier.kept), ...earlier.crates.flatMap(compiledCrates)] : [];
  for (const tree of trees) {
    await renewDotGit(tree);
    await cleanTree(tree, kept);
  }
  const entries = trees.flatMap(({ prefix, files }) =>
    files.map(({ path, id }) => ({ path: prefix + path, id })),
  );
  return { request, dir, trees, entries, earlier };
}

async function setUpAndBuild(site: Site): Promise<Checkout> {
  const { request, dir, trees } = site;
  const setup = await setUp(site);
  if ('problem' in setup) return { ready: false, problem: setup.problem };
  const state: CheckoutState = {
    trees: Object.fromEntries(trees.map(({ prefix, commit }) => [prefix, commit])),
    searchPath: request.env.PATH ?? '',
    executables: setup.executables,
  };
  writeJson(checkoutStateFile(dir), state, { durable: false });
  // A submodule's tests and lockfiles are its own project's.
  const trackedFiles = trees[0]?.files.map(({ path }) => path) ?? [];
  const lockfiles = Object.fromEntries(
    trackedFiles
      .filter((path) => LOCKFILE.test(path) && statSync(join(dir, path), { throwIfNoEntry: false })?.isFile())
      .map((path) => [path, digest(readFileSync(join(dir, path)))]),
  );
  const problem = request.policy.build ? await runStep(request, 'build', request.policy.build, dir) : null;
  return problem ? { ready: false, problem } : { ready: true, dir, trackedFiles, lockfiles };
}
