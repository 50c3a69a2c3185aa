import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import type { SeenGits } from '../../model/generated/carriers.js';
import { listIfPresent } from '../../system/files.ts';
import { git } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { configQuote, shellQuote } from '../../system/text.ts';
import { carriersDir, defaultHooksDir, mainWorktree, ownHooksDir } from '../layout.ts';
import { putFile } from '../put-file.ts';
import { dispatcher, forwarder, MEND } from './dispatcher.ts';
import { EVERYDAY_EVENTS, GATE_EVENTS, RARE_EVENTS } from './events.ts';
import { appendSections, type Setting } from './git-config.ts';
import { rehouse } from './hook-files.ts';

const CARRIERS = 'tegate/carriers';
const OWN_HOOKS = `${CARRIERS}/hooks`;

const isHooksPath = ({ key }: Setting): boolean => key === 'core.hookspath';

const isOwnInclude = ({ scope, key, value }: Setting): boolean =>
  scope === 'local' && key.startsWith('includeif.') && value.startsWith(`${CARRIERS}/`);

export const hasOwnHooksPath = (settings: Setting[]): boolean => settings.some(isOwnInclude);

/** The `core.hooksPath` that would hold without the gate. */
export const otherHooksPath = (settings: Setting[]): string | undefined =>
  settings.findLast((setting) => isHooksPath(setting) && !setting.value.endsWith(OWN_HOOKS))?.value;

function otherHooksDir(repository: Repository, settings: Setting[]): string {
  const path = otherHooksPath(settings)?.replace(/^~(?=\/)/, () => homedir());
  return path ? resolve(mainWorktree(repository), path) : defaultHooksDir(repository);
}

/** Moves hooks that a tool wrote into the gate's folder to where it would have written them without the gate. */
export function rehouseOwnHooks(repository: Repository, settings: Setting[]): void {
  const own = ownHooksDir(repository);
  for (const name of listIfPresent(own).filter((file) => !file.endsWith('.old')))
    rehouse(join(own, name), join(otherHooksDir(repository, settings), name));
}

/** husky may change `core.hooksPath` at any time, so it is read again whenever a config file is newer. */
const findOther = (event: string): string[] => [
  'tegate_known=$tegate_dir/carriers/other-hooks',
  'if ! { [ "$tegate_known" -nt "${tegate_dir%/*}/config" ] && [ ! "$HOME/.gitconfig" -nt "$tegate_known" ] &&',
  '  IFS= read -r tegate_other <"$tegate_known"; }; then',
  `  tegate_other=$(git config --type=path --get-all core.hooksPath | grep -v '${OWN_HOOKS}$' | tail -n 1)`,
  `  { printf '%s\\n' "$tegate_other" >"$tegate_known"; } 2>/dev/null`,
  'fi',
  `tegate_other=\${tegate_other:-\${tegate_dir%/*}/hooks}/${event}`,
];

/**
 * Points `core.hooksPath` at the gate's own folder, which passes every event on. The setting is included at the end
 * of the config, where it wins over tools that set or unset it there.
 */
export function installHooksPath(repository: Repository, settings: Setting[], gits: SeenGits): void {
  const others = otherHooksDir(repository, settings);
  const noticeMove = `[ "$tegate_dir" -ef ${shellQuote(repository.gateDir)} ] || ${MEND}`;
  for (const event of [...EVERYDAY_EVENTS, ...RARE_EVENTS.filter((name) => existsSync(join(others, name)))]) {
    const plan = { event, gits, findOther: [noticeMove, ...findOther(event)] };
    const text = GATE_EVENTS.includes(event) ? dispatcher(plan, GATE_EVENTS) : forwarder(plan);
    putFile(join(ownHooksDir(repository), event), text, { executable: true });
  }
  rmSync(join(carriersDir(repository), 'other-hooks'), { force: true });

  const here = withSlashes(repository.commonDir).replace(/[*?[\\]/g, '\\$&');
  const absolute = includeFile(repository, 'here', withSlashes(ownHooksDir(repository)));
  const wanted = [
    // A relative path serves only the main worktree, but still does after a move.
    ['.git', includeFile(repository, 'moved', `.git/${OWN_HOOKS}`)],
    [here, absolute],
    [`${here}/`, absolute],
  ].map(([pattern, value = '']) => ({ condition: `gitdir:${pattern}`, value }));

  const present = settings.filter(isOwnInclude);
  const isLast = settings.findLast((setting) => isHooksPath(setting) && setting.scope === 'local');
  const isInPlace = wanted.every(
    ({ condition }, index) => present[index]?.key === `includeif.${condition}.path`,
  );
  if (isInPlace && isLast?.value.endsWith(OWN_HOOKS)) return;
  removeIncludes(repository, present);
  appendSections(
    repository,
    wanted.map(({ condition, value }) => `[includeIf ${configQuote(condition)}]\n\tpath = ${value}\n`),
  );
}

export function removeHooksPath(repository: Repository, settings: Setting[]): void {
  removeIncludes(repository, settings.filter(isOwnInclude));
  rmSync(ownHooksDir(repository), { recursive: true, force: true });
}

/** Writes a config file that sets the path, and returns its name as an include has to give it. */
function includeFile(repository: Repository, name: string, hooksPath: string): string {
  const file = join(carriersDir(repository), `${name}.gitconfig`);
  putFile(file, `[core]\n\thooksPath = ${configQuote(hooksPath)}\n`);
  return withSlashes(relative(repository.commonDir, file));
}

function removeIncludes(repository: Repository, includes: Setting[]): void {
  for (const { key, value } of includes)
    git(repository, ['config', '--local', '--fixed-value', '--unset-all', key, value], { allowExit: [5] });
}

const withSlashes = (path: string): string => path.replaceAll(sep, '/');
