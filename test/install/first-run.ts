import { join } from 'node:path';
import { starterPolicy } from '../../lib/install/starter-policy.ts';
import { parsePolicy } from '../../lib/model/parse-policy.ts';
import { runSuite } from '../../lib/suites/run-suite.ts';
import { ready } from '../suites/checkout/support.ts';

/** The starter policy of a project, with what its text parses to. */
export async function starterOf(project, choices = {}) {
  const request = {
    root: project.path,
    defaultBranch: 'main',
    releaseBranches: [],
    env: project.sandbox.env,
  };
  const starter = await starterPolicy({ ...request, ...choices });
  return { ...starter, parsed: parsePolicy(Buffer.from(starter.text)) };
}

/** The receipts that the unedited starter policy gives for HEAD. */
export async function firstRun(project) {
  const { text, parsed } = await starterOf(project);
  const { dir, trackedFiles } = await ready(project, text);
  const shared = { dir, trackedFiles, env: { ...project.sandbox.env, CI: 'true' }, onProgress: () => {} };
  const receipts = [];
  for (const suite of parsed.policy.suites) {
    const { receipt } = await runSuite({
      ...shared,
      suite,
      otherSuites: parsed.policy.suites.filter((other) => other !== suite),
      logFile: join(project.sandbox.root, `${suite.name}.log`),
      signal: new AbortController().signal,
    });
    receipts.push(receipt);
  }
  return receipts;
}
