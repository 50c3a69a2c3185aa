import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { git, splitNul } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';

export interface Setting {
  /** `local`, `global` and so on. */
  scope: string;
  key: string;
  value: string;
}

/** Every setting that bears on hooks, in the order that git reads them: the last one wins. */
export function readHookSettings(repository: Repository): Setting[] {
  const pattern = '^(hook\\.|includeif\\.|core\\.hookspath$)';
  const listing = git(repository, ['config', '-z', '--show-scope', '--get-regexp', pattern], {
    allowExit: [1],
  });
  const fields = splitNul(listing);
  const settings = fields.flatMap((scope, index) => {
    const [key = '', ...lines] = fields[index + 1]?.split('\n') ?? [];
    return index % 2 === 0 ? [{ scope, key, value: lines.join('\n') }] : [];
  });
  // `git -c` lasts for one command only.
  return settings.filter(({ scope }) => scope !== 'command');
}

export const sectionOf = ({ key }: Setting): string => key.slice(0, key.lastIndexOf('.'));

/** Adds sections to the end of the repository's config, all or none, under git's own lock. */
export function appendSections(repository: Repository, sections: string[]): void {
  if (sections.length === 0) return;
  const config = realpathSync(join(repository.commonDir, 'config'));
  const lock = `${config}.lock`;
  writeFileSync(lock, '', { flag: 'wx' });
  try {
    copyFileSync(config, lock);
    appendFileSync(lock, `${readFileSync(lock, 'utf8').endsWith('\n') ? '' : '\n'}${sections.join('')}`);
    renameSync(lock, config);
  } catch (error) {
    rmSync(lock, { force: true });
    throw error;
  }
}

export function removeSections(repository: Repository, sections: string[]): void {
  for (const section of new Set(sections))
    git(repository, ['config', '--local', '--remove-section', section]);
}
