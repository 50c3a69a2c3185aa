import { queueAgentCommits } from '../../../queue/agent-turns.ts';
import { EXIT, type ExitCode } from '../../exit-codes.ts';
import type { AgentEvent } from './event.ts';

export function afterCommand(event: AgentEvent): ExitCode {
  queueAgentCommits(event.repository, event);
  return EXIT.done;
}
