import { existsSync } from 'node:fs';
import { carriersDir } from '../../../install/layout.ts';
import { AGENT_HOOK_WAIT_MS } from '../../../model/agents.ts';
import { noteSquash, queueAgentCommits } from '../../../queue/agent-turns.ts';
import { gitResult } from '../../../system/git.ts';
import { openRepository, type Repository } from '../../../system/repository.ts';
import { EXIT, type ExitCode } from '../../exit-codes.ts';
import { applyGate, gateLines, isAllowed } from '../../gate.ts';
import { stderr } from '../../terminal.ts';
import type { AgentEvent } from './event.ts';
import { cannotTell, gitCalls, type GitCall } from './git-calls.ts';
import { mergeRequests, squashedBy } from './merge-requests.ts';
import { pushRequests } from './push-requests.ts';

/** Applies the gate to each push, merge and pull in an agent's shell line, where git's own hooks may not run. */
export async function beforeCommand(event: AgentEvent): Promise<ExitCode> {
  const deadline = Date.now() + AGENT_HOOK_WAIT_MS;
  const landings = gitCalls(event.command, event.cwd).flatMap((call) => {
    const repository = gatedRepository(call);
    const requestsOf = call.verb === 'push' ? pushRequests : mergeRequests;
    return repository ? [{ call, repository, requests: requestsOf(repository, call) }] : [];
  });
  for (const { call, repository, requests } of landings) {
    // The builder has to be known before a review is asked for.
    if (requests.length > 0) queueAgentCommits(repository, event);
    const action = call.verb === 'push' ? 'push' : 'merge';
    const judgements = await applyGate(repository, action, requests, deadline - Date.now());
    if (!isAllowed(judgements)) {
      stderr.print(...gateLines(repository, action, judgements));
      return EXIT.blocked;
    }
    const squashed = squashedBy(repository, call);
    if (squashed.length > 0) noteSquash(repository, event, squashed);
  }
  return EXIT.done;
}

/** null outside a repository, and in one without the gate. */
function gatedRepository({ verb, cwd }: GitCall): Repository | null {
  if (cwd === null)
    throw cannotTell(
      verb,
      'the line does not say plainly in which repository it runs',
      `run git -C <folder> ${verb} as a command of its own`,
    );
  if (gitResult({ cwd }, ['rev-parse', '--git-dir'], { allowExit: [128] }).exitCode !== 0) return null;
  const repository = openRepository(cwd);
  return existsSync(carriersDir(repository)) ? repository : null;
}
