import { posix } from 'node:path';
import { scriptsOf } from '../package-scripts.ts';
import type { ProjectFiles } from './projects/project-files.ts';

export interface Reach {
  /** The command, with the package scripts and the script files that it starts. */
  text: string;
  /** The words in that text which may be paths that it reads. */
  paths: string[];
}

const SCRIPT_FILE = /\.(sh|bash|[cm]?[jt]s|py|rb)$|(^|\/)[^./]+$/;
// What an install runs by itself is redone for each commit anyway, without a new install.
const INSTALL = /\b(npm|pnpm|yarn|bun) install\b/g;
const NAMES_A_FOLDER_ONLY = /(\bcd|--prefix|--cwd|--dir|-C|-e)\s+\S+|^\s*(#|\/\/).*/gm;

/** How far a setup command of the user's own can be followed by reading it. */
export function reachOf(command: string, files: ProjectFiles, dir: string): Reach {
  const scripts = [command, ...scriptsOf(command.replace(INSTALL, ''), dir).slice(1)];
  const started = scripts.flatMap(pathsIn).filter((path) => SCRIPT_FILE.test(path));
  const texts = [...scripts, ...started.map((path) => files.text('.', path))];
  return { text: texts.join('\n'), paths: [...new Set(texts.flatMap(pathsIn))] };
}

const pathsIn = (text: string): string[] =>
  (text.replace(NAMES_A_FOLDER_ONLY, '').match(/[^\s"'`=,;&|<>()]+/g) ?? [])
    .map((word) => posix.normalize(word.replace(/[^/]*\*.*/, '')).replace(/\/$/, ''))
    .filter((path) => path !== '.' && path !== '');
