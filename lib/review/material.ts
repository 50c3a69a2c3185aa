import { join } from 'node:path';
import { stepFor } from '../decision/next-steps.ts';
import { readRejections } from '../evidence/read-records.ts';
import type { Surface } from '../model/decision.ts';
import type { ReviewRecord } from '../model/records.ts';
import { shortId } from '../model/wording.ts';
import { decodeText } from '../system/decode.ts';
import { readIfPresent } from '../system/files.ts';
import { gitAsync } from '../system/git.ts';
import type { Material } from './brief.ts';
import type { ReviewRequest } from './contract.ts';
import { readDiff, type FileDiff } from './diff.ts';
import type { Export } from './export.ts';
import { NoAnswer } from './no-answer.ts';
import { lastRejectedTree } from './pause.ts';

const MAX_INSTRUCTIONS_BYTES = 100_000;
const EARLIER_ROUNDS = 5;

/** All that a reviewer is told. */
export async function gatherMaterial(request: ReviewRequest, snapshot: Export): Promise<Material> {
  const { landing, need, surface } = request;
  const [instructions, files] = await Promise.all([readInstructions(request), readDiff(request, snapshot)]);
  const ids = new Set(need.commits);
  const commits = landing.range.filter(({ id }) => ids.has(id)).reverse();
  const rejections = [
    ...commits.flatMap((commit) => commit.rejections),
    ...rewrittenRejections(request, files),
  ];
  const context = [
    {
      title: 'commit messages, oldest first',
      text: commits.map(({ id, message }) => `[${shortId(id)}] ${message.trim()}`).join('\n\n'),
    },
    { title: 'expected tests', text: describeSurface(surface) },
    { title: 'earlier findings', text: describeRounds(rejections) },
  ];
  return { commit: landing.commit, instructions, files, context: context.filter(({ text }) => text) };
}

async function readInstructions(request: ReviewRequest): Promise<string | null> {
  const { instructions: path } = request.policy.review;
  if (path === null) return null;
  const bytes = await readTrustedFile(request, path);
  if (bytes && bytes.length <= MAX_INSTRUCTIONS_BYTES) return decodeText(bytes).trim();
  const fault = bytes ? `is larger than the limit of ${MAX_INSTRUCTIONS_BYTES} bytes` : 'is not a file';
  throw new NoAnswer(
    'review_instructions',
    `${path} (review.instructions) ${fault} in ${request.landing.policy.source}, so no engine was asked.`,
    `mend the file or review.instructions there; meanwhile a person can run ${stepFor(request.landing, 'waive', '--reason "<why>"')}`,
  );
}

async function readTrustedFile(
  { repository, landing, worktree, signal }: ReviewRequest,
  path: string,
): Promise<Buffer | null> {
  const { reviewerCommit } = landing.policy;
  if (reviewerCommit === null) return worktree === null ? null : readIfPresent(join(worktree, path));
  // Rules are often a link, such as CLAUDE.md to AGENTS.md, and only the batch form follows one.
  const input = `${reviewerCommit}:${path}\n`;
  const { stdout } = await gitAsync(repository, ['cat-file', '--batch=%(objecttype)', '--follow-symlinks'], {
    input,
    signal,
  });
  return stdout.toString('utf8', 0, 5) === 'blob\n' ? stdout.subarray(5, -1) : null;
}

/** After an amend or a rebase, the rejected commit is no longer in the range. */
function rewrittenRejections({ repository, branch, need }: ReviewRequest, files: FileDiff[]): ReviewRecord[] {
  const tree = lastRejectedTree(repository, branch);
  const paths = new Set<string | null>(files.map(({ path }) => path));
  const concernsThisChange = ({ base, findings }: ReviewRecord): boolean =>
    base === (need.base?.id ?? null) || findings.some(({ file }) => paths.has(file));
  return tree ? readRejections(repository, tree).rejections.filter(concernsThisChange) : [];
}

function describeRounds(rejections: ReviewRecord[]): string {
  const rounds = rejections
    .toSorted((a, b) => a.at.localeCompare(b.at))
    .map(({ commit, summary, findings }) =>
      [
        `[${shortId(commit)}] ${summary}`,
        ...findings.map(
          ({ severity, file, line, message }) =>
            `- ${severity} ${file ?? ''}${line ? `:${line}` : ''}: ${message}`,
        ),
      ].join('\n'),
    );
  return [...new Set(rounds)].slice(-EARLIER_ROUNDS).join('\n\n');
}

function describeSurface({ requiredSuites, requiredCases, excusedSuites }: Surface): string {
  return [
    `Required suites: ${requiredSuites.join(', ') || 'none'}`,
    ...requiredCases.map((name) => `Required case: ${name}`),
    ...excusedSuites.map(({ suite, rule }) => `Not run: ${suite} (${rule})`),
  ].join('\n');
}
