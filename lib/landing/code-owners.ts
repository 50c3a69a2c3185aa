import { join } from 'node:path';
import picomatch from 'picomatch';
import { decodeText } from '../system/decode.ts';
import { readIfPresent } from '../system/files.ts';
import { readFileAt } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';

const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

/** Reads CODEOWNERS at a commit, or in the working tree for null, and returns a path's owners. */
export function loadOwners(repository: Repository, commit: string | null): (path: string) => string[] {
  const bytes = commit
    ? readFileAt(repository, commit, ...LOCATIONS)
    : LOCATIONS.map((location) => readIfPresent(join(repository.cwd, location))).find(Boolean);
  return ownersMatcher(bytes ? decodeText(bytes) : '');
}

/** GitHub's syntax: the last matching line wins, and a line without owners clears them. */
export function ownersMatcher(text: string): (path: string) => string[] {
  const entries = text.split('\n').flatMap((line) => {
    const [pattern, ...owners] = line.replace(/(^|\s)#.*/, '').match(/(\\ |\S)+/g) ?? [];
    return pattern ? [{ matches: patternMatcher(pattern.replaceAll('\\ ', ' ')), owners }] : [];
  });
  return (path) => entries.findLast(({ matches }) => matches(path))?.owners ?? [];
}

function patternMatcher(pattern: string): (path: string) => boolean {
  const body = pattern.replace(/^\/|\/$/g, '').replace(/[()[\]{}!+@|]/g, '\\$&') || '**';
  const glob = pattern.slice(0, -1).includes('/') ? body : `**/${body}`;
  // Unlike in .gitignore, `docs/*` stops at the folder's own files.
  const globs = pattern.endsWith('/*')
    ? [glob]
    : pattern.endsWith('/')
      ? [`${glob}/**/*`]
      : [glob, `${glob}/**`];
  return picomatch(globs, { dot: true });
}
