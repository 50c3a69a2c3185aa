import { git, type GitPlace } from './git.ts';

export interface Worktree {
  path: string;
  /** null before the first commit. */
  commit: string | null;
  /** null when HEAD is detached. */
  branch: string | null;
}

/** The worktrees that are still there. */
export function listWorktrees(place: GitPlace): Worktree[] {
  return git(place, ['worktree', 'list', '--porcelain', '-z'])
    .split('\0\0')
    .map((entry) => new Map(entry.split('\0').map((line) => line.split(/ (.*)/s, 2) as [string, string])))
    .filter((fields) => fields.has('worktree') && !fields.has('bare') && !fields.has('prunable'))
    .map((fields) => ({
      path: fields.get('worktree') ?? '',
      commit: /[^0]/.test(fields.get('HEAD') ?? '') ? (fields.get('HEAD') ?? null) : null,
      branch: fields.get('branch')?.replace(/^refs\/heads\//, '') ?? null,
    }));
}
