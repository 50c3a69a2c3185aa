import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { configQuote } from '../../system/text.ts';
import type { Setting, Source } from './source.ts';

/** Settings that decide which bytes a file gets. */
export const SHAPES_FILES =
  /^(core\.(autocrlf|eol|symlinks|filemode|ignorecase|precomposeunicode|longpaths)$|filter\.lfs\.)/;
// A partial clone and LFS have to reach the user's remotes for what is not here yet.
const REACHES_REMOTES =
  /^(remote\..+\.(url|fetch|promisor|partialclonefilter|lfsurl)$|(lfs|http|credential|protocol)\.|url\..+\.insteadof$|core\.sshcommand$|extensions\.partialclone$)/;
const IDENTITY = /^user\.(name|email)$/;
const NO_PUSH = '/dev/null/pushing-is-disabled/';

// Each overrides a global setting that would hide a change, or leave a process behind.
const FIXED: Setting[] = [
  ['core.repositoryformatversion', '1'],
  ['core.bare', 'false'],
  ['core.sparseCheckout', 'false'],
  ['core.splitIndex', 'false'],
  ['core.fsmonitor', 'false'],
  ['core.untrackedCache', 'false'],
  ['core.ignoreStat', 'false'],
  ['core.trustctime', 'true'],
  ['core.checkStat', 'default'],
  ['core.safecrlf', 'false'],
  ['diff.autoRefreshIndex', 'true'],
  ['submodule.recurse', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  [`url.${NO_PUSH}.pushInsteadOf`, ''],
];

/**
 * Writes what `git clone --shared` would, as gitrepository-layout(5) gives it. That takes no process, so it
 * is done afresh for every commit, and it also serves shallow and partial clones, which git will not share.
 */
export function writeGitDir(gitDir: string, source: Source, commit: string): void {
  const shallow = source.gitDirs.map((folder) => readIfPresent(join(folder, 'shallow')) ?? '').join('');
  const files = {
    HEAD: `${commit}\n`,
    config: configText([...FIXED, ...sharedSettings(source, commit), ['include.path', 'no-hooks.config']]),
    // An included file wins over the `core.hooksPath` that husky writes into the section above it.
    'no-hooks.config': configText(noHooks(gitDir, source)),
    'packed-refs': source.refs,
    'objects/info/alternates': source.gitDirs.map((folder) => `${join(folder, 'objects')}\n`).join(''),
    ...(shallow && { shallow }),
  };
  for (const folder of ['refs/heads', 'refs/tags', 'hooks', 'no-hooks', 'info', 'objects/info']) {
    mkdirSync(join(gitDir, folder), { recursive: true });
  }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(gitDir, name), content);
}

function sharedSettings({ settings }: Source, commit: string): Setting[] {
  return [
    ...settings.filter(([key]) => [SHAPES_FILES, REACHES_REMOTES, IDENTITY].some((kind) => kind.test(key))),
    ...namesIn(settings, /^remote\.(.+)\.url$/).map((name): Setting => [`remote.${name}.pushurl`, NO_PUSH]),
    ...(commit.length === 64 ? [['extensions.objectformat', 'sha256'] satisfies Setting] : []),
  ];
}

function noHooks(gitDir: string, { settings }: Source): Setting[] {
  return [
    ['core.hooksPath', join(gitDir, 'no-hooks')],
    // Hooks that the global configuration defines run whatever `core.hooksPath` says.
    ...namesIn(settings, /^hook\.(.+)\.event$/).map((name): Setting => [`hook.${name}.enabled`, 'false']),
  ];
}

const namesIn = (settings: Setting[], pattern: RegExp): string[] => [
  ...new Set(settings.flatMap(([key]) => pattern.exec(key)?.[1] ?? [])),
];

function configText(settings: Setting[]): string {
  return settings
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
      const header = subsection === undefined ? section : `${section} ${configQuote(subsection)}`;
      return `[${header}]\n\t${name} = ${configQuote(value)}\n`;
    })
    .join('');
}
