import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { GateError } from '../system/errors.ts';
import { listIfPresent, readIfPresent } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { replaceFile } from '../system/write-file.ts';
import { EVERYDAY_EVENTS } from './carriers/events.ts';
import { readHookSettings } from './carriers/git-config.ts';
import { holdsOtherHook } from './carriers/hook-files.ts';
import { otherHooksPath } from './carriers/hooks-path.ts';
import { defaultHooksDir } from './layout.ts';
import { putFile } from './put-file.ts';

/** A production install has no devDependencies, and must not fail for it. */
const PREPARE = '(tegate-hooks install --prepare || exit 0)';

/** husky's hooks vanish in a new worktree, so this one does not carry the gate. It sees to it that the gate is there. */
const GUARD = `# tegate-hooks: npm install sets the gate up. Until it has, nothing is pushed.
[ -n "\${CI-}" ] || [ -d "$(git rev-parse --git-common-dir)/tegate/carriers" ] || {
  printf 'tegate: refused the push: the gate is not set up in this clone.\\nNext: npx tegate-hooks install\\n' >&2
  exit 1
}
`;

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export interface TeamSetup {
  /** The files that were edited. */
  changed: string[];
  /** The packages that the project has yet to depend on. */
  lacking: string[];
}

/** The project's husky folder, such as `.husky` or `web/.husky`. */
function huskyDir(repository: Repository): string {
  const configured = /^(.*\.husky)(\/_)?\/?$/.exec(otherHooksPath(readHookSettings(repository)) ?? '')?.[1];
  return join(repository.cwd, configured ?? '.husky');
}

function manifestFile(repository: Repository, husky: string): string | undefined {
  return [dirname(husky), process.cwd(), repository.cwd]
    .map((folder) => join(folder, 'package.json'))
    .find((path) => existsSync(path));
}

const textOf = (path: string): string => readIfPresent(path)?.toString() ?? '';

const manifestIn = (path: string): Manifest => (parse(textOf(path)) as Manifest | undefined) ?? {};

/** Yarn runs no `prepare`, so its users start husky from `postinstall`. */
const scriptName = ({ scripts }: Manifest): string =>
  /husky|tegate-hooks/.test(scripts?.postinstall ?? '') ? 'postinstall' : 'prepare';

/** Makes `npm install` set the gate up in every clone. Unless `isAsked`, only where the project uses husky. */
export function shareThroughHusky(repository: Repository, isAsked: boolean): TeamSetup | null {
  const husky = huskyDir(repository);
  const path = manifestFile(repository, husky);
  if (!path && isAsked)
    throw new GateError(
      'usage',
      '--husky needs a package.json, whose prepare script sets the gate up.',
      'npm init',
    );
  if (!path) return null;
  const manifest = manifestIn(path);
  const name = scriptName(manifest);
  const script = manifest.scripts?.[name] ?? '';
  if (!isAsked && !/\bhusky\b/.test(script) && !existsSync(husky)) return null;

  const changed: string[] = [];
  if (!script.includes('tegate-hooks install')) {
    setScript(path, name, [script.replace(/[\s;]+$/, ''), PREPARE].filter(Boolean).join(' && '));
    changed.push(path);
  }
  const hook = join(husky, 'pre-push');
  const text = textOf(hook);
  if (!text.includes('/tegate/carriers')) {
    // The guard goes first, since the script may end with `exec` or `exit`.
    if (existsSync(hook))
      replaceFile(
        hook,
        text.replace(/^(#!.*\n)?/, (shebang) => shebang + GUARD),
      );
    else putFile(hook, GUARD, { executable: true });
    changed.push(hook);
  }
  const dependencies = { ...manifest.dependencies, ...manifest.devDependencies };
  return {
    changed,
    lacking: ['tegate-hooks', 'husky'].filter((dependency) => !(dependency in dependencies)),
  };
}

/** Takes out what `shareThroughHusky` added, and returns the files. */
export function unshare(repository: Repository): string[] {
  const husky = huskyDir(repository);
  const [path, hook] = [manifestFile(repository, husky), join(husky, 'pre-push')];
  const changed: string[] = [];
  const manifest = path ? manifestIn(path) : {};
  const script = manifest.scripts?.[scriptName(manifest)];
  if (path && script?.includes(PREPARE)) {
    setScript(
      path,
      scriptName(manifest),
      script.replace(` && ${PREPARE}`, '').replace(PREPARE, '') || undefined,
    );
    changed.push(path);
  }
  if (textOf(hook).includes(GUARD)) {
    const rest = textOf(hook).replace(GUARD, '');
    if (rest) replaceFile(hook, rest);
    else rmSync(hook);
    if (listIfPresent(husky).length === 0) rmdirSync(husky);
    changed.push(hook);
  }
  return changed.map((file) => relative(repository.cwd, file));
}

/** Starts the project's husky where the guard is committed but no script does. It displaces no other hooks. */
export function startHusky(repository: Repository): void {
  const husky = huskyDir(repository);
  const path = manifestFile(repository, husky);
  const hasOtherHooks = EVERYDAY_EVENTS.some((event) =>
    holdsOtherHook(join(defaultHooksDir(repository), event)),
  );
  if (
    !path ||
    hasOtherHooks ||
    existsSync(join(husky, '_')) ||
    !textOf(join(husky, 'pre-push')).includes(GUARD)
  )
    return;
  if (otherHooksPath(readHookSettings(repository)) || !existsSync(join(dirname(path), 'node_modules/husky')))
    return;
  const { default: install } = createRequire(path)('husky') as { default?: unknown };
  // It works in the current folder, and before version 9 it has another interface.
  if (typeof install === 'function' && process.cwd() === repository.cwd) (install as () => string)();
}

function setScript(path: string, name: string, script: string | undefined): void {
  const text = textOf(path);
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const isLastScript = script === undefined && Object.keys(manifestIn(path).scripts ?? {}).length === 1;
  const keys = isLastScript ? ['scripts'] : ['scripts', name];
  replaceFile(path, applyEdits(text, modify(text, keys, script, { formattingOptions })));
}
