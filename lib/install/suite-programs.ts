import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../review/engines/locate.ts';

const SHELL_WORDS =
  /^(cd|set|export|exec|exit|source|command|umask|unset|ulimit|trap|if|then|else|fi|for|do|done|while|case|esac)$/;

/** The programs that a shell command names outright, and that neither PATH nor the project's packages have. */
export function missingPrograms(command: string, root: string, env: NodeJS.ProcessEnv): string[] {
  const unquoted = command.replace(/'[^']*'|"(?:\\.|[^"\\])*"/g, '""');
  const programs = [...unquoted.matchAll(/(?:^|&&|[;|(\n])\s*(?:\w+=\S*\s+)*([a-z][\w.+-]*)(?=[\s;)]|$)/gi)];
  const isThere = (name: string): boolean =>
    SHELL_WORDS.test(name) ||
    findProgram(name, env) !== null ||
    ['node_modules/.bin', '.venv/bin'].some((folder) => existsSync(join(root, folder, name)));
  return [...new Set(programs.map(([, name = '']) => name))].filter((name) => !isThere(name));
}
