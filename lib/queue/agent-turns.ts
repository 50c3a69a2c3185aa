import { existsSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { installationFile } from '../evidence/installation.ts';
import { readEvidence } from '../evidence/read-records.ts';
import { Reflog } from '../landing/lineage/reflog.ts';
import { listIfPresent, makePrivateDir, readIfPresent } from '../system/files.ts';
import { gitOrNull } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { hasWork } from './activity.ts';
import { ownExports } from './enqueue.ts';
import { branchAt } from './follow.ts';
import { ticketsDir } from './layout.ts';
import { noteSources } from './source-notes.ts';
import { recordedWorker, startWorker } from './start-worker.ts';
import { ticketedCommits, writeTicket } from './tickets.ts';

export interface AgentSession {
  engine: string;
  session: string;
}

/** How far back to look when the start of the turn was not seen. */
const UNMARKED_TURN_MS = 10 * 60 * 1000;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const agentsDir = (repository: Repository): string => join(dirname(ticketsDir(repository)), 'agents');

/** The shim creates it before a turn's first command. */
const turnFile = (repository: Repository, { engine, session }: AgentSession, suffix = ''): string =>
  join(agentsDir(repository), `${engine}.${session}${suffix}`);

const modifiedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** Queues, as the agent's, what was committed in its turn while no git hook ran, and starts a worker if there is work. */
export function queueAgentCommits(repository: Repository, agent: AgentSession): void {
  const now = new Date();
  const turn = turnFile(repository, agent);
  const since =
    modifiedAt(turn) ??
    Math.max(now.getTime() - UNMARKED_TURN_MS, modifiedAt(installationFile(repository)) ?? 0);
  // Tickets are read before records: one is removed only after the other is written.
  const ticketed = new Set(ticketedCommits(repository));
  const unseen = new Reflog(repository)
    .madeSince(Math.floor(since / 1000))
    .filter(({ commit }) => !ticketed.has(commit) && !readEvidence(repository, commit).origin);
  const squashFile = turnFile(repository, agent, '.squash');
  for (const { commit, ref, making } of unseen) {
    if (making === 'commit' && existsSync(squashFile)) {
      noteSources(repository, commit, readIfPresent(squashFile)?.toString() ?? '');
      rmSync(squashFile);
    }
    const branch = branchAt(repository, commit);
    const isDetachedHead =
      !branch && gitOrNull(repository, ['rev-parse', '--quiet', '--verify', ref]) === commit;
    const fields = {
      agent: agent.engine,
      PATH: process.env.PATH,
      exports: recordedWorker(repository) ? ownExports() : '',
      worktree: worktreeOf(repository, ref) ?? '',
      ref: branch ? `refs/heads/${branch}` : '',
      superseded: branch || isDetachedHead ? '' : 'yes',
    };
    writeTicket(repository, { commit, event: 'agent', fields });
  }
  if (existsSync(turn)) utimesSync(turn, now, now);
  if (hasWork(repository)) startWorker(repository);
}

/** Keeps what a squash is made from, in the words of SQUASH_MSG, for the agent's next commit. */
export function noteSquash(repository: Repository, agent: AgentSession, commits: string[]): void {
  makePrivateDir(agentsDir(repository));
  writeFileSync(turnFile(repository, agent, '.squash'), commits.map((id) => `commit ${id}\n`).join(''));
}

export function endTurn(repository: Repository, agent: AgentSession): void {
  rmSync(turnFile(repository, agent), { force: true });
  for (const path of listIfPresent(agentsDir(repository)).map((name) => join(agentsDir(repository), name))) {
    if (Date.now() - (modifiedAt(path) ?? 0) > KEPT_MS) rmSync(path, { force: true });
  }
}

export const wasHandedBack = (repository: Repository, agent: AgentSession, commit: string): boolean =>
  readIfPresent(turnFile(repository, agent, '.told'))?.toString() === commit;

export function noteHandedBack(repository: Repository, agent: AgentSession, commit: string): void {
  makePrivateDir(agentsDir(repository));
  writeFileSync(turnFile(repository, agent, '.told'), commit);
}

/** The worktree whose HEAD git calls `HEAD`, `main-worktree/HEAD` or `worktrees/<name>/HEAD`. */
function worktreeOf({ worktree, commonDir }: Repository, head: string): string | null {
  if (head === 'HEAD') return worktree;
  const dotGit = head.startsWith('worktrees/')
    ? (readIfPresent(join(commonDir, dirname(head), 'gitdir'))
        ?.toString()
        .trim() ?? '')
    : commonDir;
  return basename(dotGit) === '.git' && existsSync(dotGit) ? dirname(dotGit) : null;
}
