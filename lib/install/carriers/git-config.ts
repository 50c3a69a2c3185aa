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

export function addSetting(repository: Repository, key: string, value: string): void {
  git(repository, ['config', '--local', '--add', key, value]);
}

export function removeSections(repository: Repository, sections: string[]): void {
  for (const section of new Set(sections))
    git(repository, ['config', '--local', '--remove-section', section]);
}
