import { installationFile, type Installation } from '../evidence/installation.ts';
import { detectDefaultBranch } from '../landing/default-branch.ts';
import { validate } from '../model/generated/installation.js';
import { DEFAULT_REMOTES } from '../model/policy.ts';
import { readJsonOrNull } from '../system/files.ts';
import { git, gitOrNull, splitLines } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';

/** Were `firstHead` lost, a reinstall would take every commit made since for the trusted base. */
const spareFile = (repository: Repository): string => `${installationFile(repository)}.spare`;

/** What `install` learns about the clone. Nothing is written yet. */
export function surveyClone(repository: Repository): Installation {
  const earlier =
    readJsonOrNull(installationFile(repository), validate) ?? readJsonOrNull(spareFile(repository), validate);
  const [first, ...others] = splitLines(git(repository, ['remote']));
  const isOddOneOut = first !== undefined && others.length === 0 && !DEFAULT_REMOTES.includes(first);
  // Adding a second remote does not take the first one's place.
  const known = earlier?.remotes.some((name) => name === first || others.includes(name)) && earlier.remotes;
  const remotes = known || (isOddOneOut ? [first] : DEFAULT_REMOTES);
  const defaultBranch =
    stillDefault(repository, remotes, earlier?.defaultBranch) ?? detectDefaultBranch(repository, remotes);
  return {
    version: 1,
    defaultBranch,
    formerDefaultBranch:
      earlier?.defaultBranch === defaultBranch ? earlier.formerDefaultBranch : earlier?.defaultBranch,
    firstHead: earlier
      ? earlier.firstHead
      : gitOrNull(repository, ['rev-parse', '--quiet', '--verify', 'HEAD']),
    remotes,
  };
}

/** An earlier finding holds while the branch exists and no remote says otherwise; a new guess could be any branch. */
function stillDefault(repository: Repository, remotes: string[], branch?: string): string | undefined {
  const onRemotes = (name: string): string[] => remotes.map((remote) => `refs/remotes/${remote}/${name}`);
  const hasAny = (refs: string[]): boolean =>
    git(repository, ['for-each-ref', '--count=1', '--', ...refs]) !== '';
  return branch && !hasAny(onRemotes('HEAD')) && hasAny([`refs/heads/${branch}`, ...onRemotes(branch)])
    ? branch
    : undefined;
}

export function recordInstallation(repository: Repository, installation: Installation): void {
  for (const file of [installationFile(repository), spareFile(repository)]) writeJson(file, installation);
}
