import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import which from 'which';
import { parse as parseYaml } from 'yaml';
import { decodeText } from '../../../system/decode.ts';
import { shellQuote } from '../../../system/text.ts';

const SAMPLE =
  /(^|\/)(\.[^/]+|_*(test[-_]?)?(fixtures?|mocks)_*|test[-_]?data|examples?|samples?|demos?|playgrounds?|node_modules|vendor|third[-_]?party)(\/|$)/i;
// A manifest here serves the documentation or the benchmarks, or is the input of a test.
const SIDE_PROJECT =
  /(^|\/)((templates?|bench(es|marks?)?|perf(-[^/]+)?|fuzz|docs?|website|dist)(\/|$)|(tests?|__tests__|specs?)\/)/i;

/** The files of a repository, for finding the projects in it. A folder is a relative path; the top is `.`. */
export class ProjectFiles {
  private readonly known: Set<string>;

  constructor(
    readonly paths: string[],
    private readonly read: (path: string) => Uint8Array,
    private readonly searchPath: string | undefined,
  ) {
    this.known = new Set(paths);
  }

  has(folder: string, name: string): boolean {
    return this.known.has(posix.join(folder, name));
  }

  /** Where a program is on the PATH that the project's commands get. */
  findProgram(name: string): string | null {
    return which.sync(name, { path: this.searchPath, nothrow: true });
  }

  /** Empty if there is no such file. */
  text(folder: string, name: string): string {
    try {
      return this.has(folder, name) ? decodeText(this.read(posix.join(folder, name))) : '';
    } catch {
      return '';
    }
  }

  /** A JSON, TOML or YAML file. A broken one reads as empty: its own tool will say what is wrong with it. */
  data(folder: string, name: string): unknown {
    const text = this.text(folder, name);
    try {
      if (name.endsWith('.json')) return JSON.parse(text);
      return name.endsWith('.toml') ? parseToml(text) : parseYaml(text, { logLevel: 'error' });
    } catch {
      return undefined;
    }
  }

  /** The folders that hold one of the files, outermost first. */
  foldersWith(...names: string[]): string[] {
    const endings = names.map((name) => `/${name}`);
    const found = this.paths.filter(
      (path) => names.includes(path) || endings.some((end) => path.endsWith(end)),
    );
    const depth = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
    return [...new Set(found.map((path) => posix.dirname(path)))].sort((a, b) => depth(a) - depth(b));
  }

  /** The paths below a folder, relative to it. */
  below(folder: string): string[] {
    return this.paths.filter((path) => isWithin(folder, path)).map((path) => relativeTo(folder, path));
  }
}

/** Whether a folder holds test data, examples or other people's code. */
export const isSample = (folder: string): boolean => SAMPLE.test(folder);

export const mayBeProject = (folder: string): boolean => !isSample(folder) && !SIDE_PROJECT.test(folder);

export const isWithin = (folder: string, path: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

export const relativeTo = (folder: string, path: string): string =>
  folder === '.' ? path : path.slice(folder.length + 1);

/** A command that runs in a folder, and can be chained with others. */
export const inFolder = (folder: string, command: string): string =>
  folder === '.' ? command : `(cd ${shellQuote(`./${folder}`)} && ${command})`;

/** The value at a path of keys, in data of any shape. */
export const dig = (data: unknown, ...keys: string[]): unknown =>
  keys.reduce((value, key) => table(value)[key], data);

export const table = (value: unknown): Record<string, unknown> =>
  value && typeof value === 'object' ? (value as Record<string, unknown>) : {};

export const strings = (value: unknown): string[] =>
  (Array.isArray(value) ? (value as unknown[]) : [value]).filter((item) => typeof item === 'string');

export const stringTable = (value: unknown): Record<string, string> =>
  Object.fromEntries(
    Object.entries(table(value)).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
