import { isInstalled } from '../../../install/layout.ts';
import { AGENT_CLIS, AGENT_HOOK_WAIT_MS } from '../../../model/agents.ts';
import { noteSquash, queueAgentCommits } from '../../../queue/agent-turns.ts';
import { repositoryIfAny, type Repository } from '../../../system/repository.ts';
import { EXIT, type ExitCode } from '../../exit-codes.ts';
import { applyGate, gateLines, isAllowed } from '../../gate.ts';
import { mendHooks } from '../../mend-hooks.ts';
import { stderr } from '../../terminal.ts';
import type { AgentEvent } from './event.ts';
import { CannotTell, cannotTell, gitCalls, type GitCall } from './git-calls.ts';
import { mergeRequests, squashedBy } from './merge-requests.ts';
import { pushRequests } from './push-requests.ts';

// What could keep git's hooks from judging a command. Git takes `--no-veri` for `--no-verify`, and an install may run a hook manager.
const SKIPS_HOOKS =
  /--no-veri|hookspath|\bhook\.|GIT_(CONFIG|DIR)|\.git\/|\bgit\s+config\b|\b(husky|lefthook|install|uninstall|npm\s+(ci|i))\b/i;

/** Applies the gate to each push, merge and pull in an agent's shell line, where git's own hooks may not run. */
export async function beforeCommand(event: AgentEvent): Promise<ExitCode> {
  const deadline = Date.now() + AGENT_HOOK_WAIT_MS;
  mendHooks();
  const cli = AGENT_CLIS.find(({ engine }) => engine === event.engine);
  const unquoted = event.command.replace(/['"\\]/g, '');
  const hooksWillRun = cli !== undefined && !cli.switchesGitHooksOff && !SKIPS_HOOKS.test(unquoted);
  const landings = gitCalls(event.command, event.cwd, hooksWillRun).flatMap((call) => {
    try {
      const repository = gatedRepository(call);
      const requestsOf = call.verb === 'push' ? pushRequests : mergeRequests;
      return repository ? [{ call, repository, requests: requestsOf(repository, call) }] : [];
    } catch (error) {
      // `git commit && git push` has to work, and git's hook will see the commit that this one cannot.
      if (error instanceof CannotTell && hooksWillRun && !call.args.includes(null)) return [];
      throw error;
    }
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
  const repository = repositoryIfAny(cwd);
  return repository && isInstalled(repository) ? repository : null;
}
