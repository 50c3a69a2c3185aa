import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { shellQuote } from '../../../system/text.ts';
import { openRepository, type Repository } from '../../../system/repository.ts';

export interface AgentEvent {
  engine: string;
  /** Safe in a file name. */
  session: string;
  /** The repository whose settings hold the hook. */
  repository: Repository;
  /** Where the agent's shell is. */
  cwd: string;
  command: string;
  /** The agent is already working on what a stop hook handed back. */
  isContinuing: boolean;
}

interface Payload {
  cwd?: string;
  stop_hook_active?: boolean;
  tool_input?: { command?: string | string[]; dir_path?: string };
}

export function readAgentEvent(engine: string, session: string): AgentEvent {
  const { cwd = '.', stop_hook_active, tool_input: input } = JSON.parse(readFileSync(0, 'utf8')) as Payload;
  const command = input?.command ?? '';
  return {
    engine,
    session,
    repository: openRepository(),
    cwd: resolve(existsSync(cwd) ? cwd : '.', input?.dir_path ?? '.'),
    command: Array.isArray(command) ? command.map(shellQuote).join(' ') : command,
    isContinuing: stop_hook_active === true,
  };
}
