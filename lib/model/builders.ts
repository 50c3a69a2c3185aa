interface BuilderSigns {
  name: string;
  /** Variables in the agent's shell: a name that is set, or a name and how its value begins. */
  variables: (string | [name: string, prefix: string])[];
  /** Matches a line of the commit message. */
  trailer?: RegExp;
  /** Matches the author's or committer's name. */
  identity?: RegExp;
}

const coAuthor = (pattern: string): RegExp => new RegExp(`^[ \\t]*co-authored-by:.*(${pattern})`, 'im');

const BUILDERS: BuilderSigns[] = [
  {
    name: 'claude',
    variables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID', ['AI_AGENT', 'claude']],
    trailer: coAuthor('<noreply@anthropic\\.com>'),
  },
  {
    name: 'codex',
    variables: [
      'CODEX_THREAD_ID',
      'CODEX_SESSION_ID',
      'CODEX_VERSION',
      'CODEX_SANDBOX',
      'CODEX_SANDBOX_NETWORK_DISABLED',
    ],
    trailer: coAuthor('<(noreply|codex)@openai\\.com>'),
  },
  { name: 'gemini', variables: ['GEMINI_CLI'] },
  {
    name: 'copilot',
    variables: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID'],
    trailer: coAuthor('\\+copilot@users\\.noreply\\.github\\.com>'),
  },
  { name: 'opencode', variables: ['OPENCODE'] },
  {
    name: 'cursor',
    variables: ['CURSOR_AGENT'],
    trailer: /^[ \t]*(co-authored-by:.*<cursoragent@cursor\.com>|made-with: *cursor)/im,
  },
  {
    name: 'amp',
    variables: ['AMP_CURRENT_THREAD_ID', ['AGENT', 'amp']],
    trailer: /^[ \t]*(co-authored-by:.*<amp@ampcode\.com>|amp-thread-id:)/im,
  },
  { name: 'aider', variables: [], trailer: coAuthor('<aider@aider\\.chat>'), identity: /\(aider\)/ },
];

export const HUMAN = 'human';
export const BUILDER_NAMES: string[] = [...BUILDERS.map(({ name }) => name), HUMAN];

/** The agents that left a marker in an environment. */
export function agentsInEnvironment(env: NodeJS.ProcessEnv): string[] {
  const isSet = (variable: BuilderSigns['variables'][number]): boolean =>
    typeof variable === 'string'
      ? Boolean(env[variable])
      : Boolean(env[variable[0]]?.startsWith(variable[1]));
  return BUILDERS.filter(({ variables }) => variables.some(isSet)).map(({ name }) => name);
}

/** Those agents, and the builder that `TEGATE_BUILDER` declares. */
export function buildersInEnvironment(env: NodeJS.ProcessEnv): string[] {
  const declared =
    env.TEGATE_BUILDER?.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean) ?? [];
  return [...new Set([...declared, ...agentsInEnvironment(env)])];
}

/** The engines that signed a commit. `identities` holds its author's and committer's names. */
export function buildersInCommit(message: string, identities: string): string[] {
  const signed = ({ trailer, identity }: BuilderSigns): boolean =>
    Boolean(trailer?.test(message)) || Boolean(identity?.test(identities));
  return BUILDERS.filter(signed).map(({ name }) => name);
}
