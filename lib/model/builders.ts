import { readFileSync } from 'node:fs';
import { packageFile } from '../system/package-files.ts';
import { unique } from './collections.ts';

interface BuilderSigns {
  name: string;
  /** Matches a line of the commit message. */
  trailer?: RegExp;
  /** Matches the author's or committer's name. */
  identity?: RegExp;
}

const coAuthor = (pattern: string): RegExp => new RegExp(`^[ \\t]*co-authored-by:.*(${pattern})`, 'im');

const BUILDERS: BuilderSigns[] = [
  {
    name: 'claude',
    trailer: coAuthor('<noreply@anthropic\\.com>'),
  },
  {
    name: 'codex',
    trailer: coAuthor('<(noreply|codex)@openai\\.com>'),
  },
  { name: 'gemini' },
  {
    name: 'copilot',
    trailer: coAuthor('\\+copilot@users\\.noreply\\.github\\.com>'),
  },
  { name: 'opencode' },
  {
    name: 'cursor',
    trailer: /^[ \t]*(co-authored-by:.*<cursoragent@cursor\.com>|made-with: *cursor)/im,
  },
  {
    name: 'amp',
    trailer: /^[ \t]*(co-authored-by:.*<amp@ampcode\.com>|amp-thread-id:)/im,
  },
  { name: 'aider', trailer: coAuthor('<aider@aider\\.chat>'), identity: /\(aider\)/ },
];

export const HUMAN = 'human';
export const BUILDER_NAMES: string[] = [...BUILDERS.map(({ name }) => name), HUMAN];

/**
 * The agents that left a marker in an environment. The shims read the same table, whose lines hold a variable,
 * its agent, and how its value has to begin where several agents share the variable.
 */
export function agentsInEnvironment(env: NodeJS.ProcessEnv): string[] {
  const markers = readFileSync(packageFile('hooks/markers.txt'), 'utf8').trim().split('\n');
  return unique(
    markers.flatMap((line) => {
      const [variable = '', agent = '', prefix = ''] = line.split(' ');
      return env[variable] && env[variable].startsWith(prefix) ? [agent] : [];
    }),
  );
}

/** The builders that `TEGATE_BUILDER` declares. */
export const declaredBuilders = (env: NodeJS.ProcessEnv): string[] =>
  env.TEGATE_BUILDER?.toLowerCase().match(/[^\s,]+/g) ?? [];

/** The engines that signed a commit. `identities` holds its author's and committer's names. */
export function buildersInCommit(message: string, identities: string): string[] {
  const signed = ({ trailer, identity }: BuilderSigns): boolean =>
    Boolean(trailer?.test(message)) || Boolean(identity?.test(identities));
  return BUILDERS.filter(signed).map(({ name }) => name);
}
