import { realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { GateError } from '../../system/errors.ts';
import type { RunContext } from '../probes/runner.ts';

// Some file systems round times to two seconds.
const CLOCK_SLACK_MS = 2000;

export interface Report {
  path: string;
  /** How a sentence about it starts. */
  title: string;
}

const startMark = ({ workDir }: RunContext): string => join(workDir, 'started');

/** Removes earlier reports, so that none can pass for this run's and no build tool finds itself up to date. */
export function clearReports(glob: string, context: RunContext): void {
  for (const { path, isDisposable } of matches(glob, context))
    if (isDisposable) rmSync(path, { force: true });
  writeFileSync(startMark(context), '');
}

/** The reports that this run wrote. */
export function freshReports(glob: string, context: RunContext): Report[] {
  const started = statSync(startMark(context)).mtimeMs;
  const found = matches(glob, context).map((match) => ({
    ...match,
    isFresh: statSync(match.path).mtimeMs > started - (match.isDisposable ? CLOCK_SLACK_MS : 0),
  }));
  const fresh = found.filter(({ isFresh }) => isFresh);
  // An old file that was removed and is back has been restored from some cache.
  const stale = found.find(({ isFresh, isDisposable }) => !isFresh && (isDisposable || fresh.length === 0));
  if (stale) {
    const next = 'Have the command write it anew on every run, and do not commit it.';
    throw new GateError('no_answer', `The report ${stale.name} is stale: it is older than this run.`, next);
  }
  if (fresh.length === 0) {
    const next =
      "Check that the runner reached its end, and that the suite's report names the file it writes.";
    throw new GateError('no_answer', `The command wrote no report that matches ${glob}.`, next);
  }
  return fresh.map(({ path, name }) => ({ path, title: `The report ${name}` }));
}

/** A file is disposable if it is untracked and inside the checkout. */
function matches(
  glob: string,
  { dir, trackedFiles }: RunContext,
): { path: string; name: string; isDisposable: boolean }[] {
  const tracked = new Set(trackedFiles);
  const ignore = ['.git/**', ...(glob.includes('node_modules') ? [] : ['**/node_modules/**'])];
  const paths = globSync(glob, { cwd: dir, dot: true, absolute: true, ignore }).map((path) =>
    realpathSync(path),
  );
  return [...new Set(paths)].sort().map((path) => {
    const name = relative(dir, path).replaceAll(sep, '/');
    const isInside = path.startsWith(dir + sep);
    return { path, name: isInside ? name : path, isDisposable: isInside && !tracked.has(name) };
  });
}
