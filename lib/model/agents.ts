/** When an agent's CLI calls the gate: before and after a shell command, and when the agent wants to stop. */
export type AgentMoment = 'before' | 'after' | 'stop';

export interface AgentCli {
  engine: string;
  settingsFile: string;
  events: Record<AgentMoment, string>;
  shellTool: string;
  /** The unit of a hook's `timeout`. */
  timeoutUnitMs: number;
  /** Its shell keeps git from running hooks. */
  switchesGitHooksOff?: true;
  /** What the user has to do before the CLI runs the hooks. */
  activation?: string;
}

/** A CLI lets the command through when its hook times out, so the hooks give up a minute earlier. */
export const AGENT_HOOK_TIMEOUT_MS = 600_000;
export const AGENT_HOOK_WAIT_MS = AGENT_HOOK_TIMEOUT_MS - 60_000;

const events = { before: 'PreToolUse', after: 'PostToolUse', stop: 'Stop' };

export const AGENT_CLIS: AgentCli[] = [
  { engine: 'claude', settingsFile: '.claude/settings.json', events, shellTool: 'Bash', timeoutUnitMs: 1000 },
  {
    engine: 'codex',
    settingsFile: '.codex/hooks.json',
    events,
    shellTool: 'Bash',
    timeoutUnitMs: 1000,
    activation: 'Codex skips them until you approve them with /hooks',
  },
  {
    engine: 'gemini',
    settingsFile: '.gemini/settings.json',
    events: { before: 'BeforeTool', after: 'AfterTool', stop: 'AfterAgent' },
    shellTool: 'run_shell_command',
    timeoutUnitMs: 1,
    switchesGitHooksOff: true,
    activation: 'Gemini CLI runs them only in a trusted folder',
  },
];
