import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { derived } from '../evidence/derived.ts';
import { POLICY_FILE, type ParsedPolicy } from '../model/policy.ts';
import { readIfPresent } from '../system/files.ts';
import { readObjects, type GitObject } from '../system/git-objects.ts';
import { worktreeOfCommonDir, type Repository } from '../system/repository.ts';
import { loadParsers } from './load-parsers.ts';

/** Somewhere a policy may be. */
export interface PolicyPlace {
  /** For people: `origin/main`, `this commit`. */
  name: string;
  /** null for the working file. */
  commit: string | null;
}

export interface FoundPolicy extends PolicyPlace {
  parsed: ParsedPolicy;
}

export const WORKING_FILE: PolicyPlace = { name: 'the working file', commit: null };

/** Reads `tegate.yaml` from many commits, with one git process for those asked together, and parses each text once. */
export class PolicyFiles {
  private readonly blobs = new Map<string, GitObject | undefined>();
  private readonly parsed = new Map<string, ParsedPolicy>();

  constructor(private readonly repository: Repository) {}

  preload(commits: string[]): void {
    const unread = commits.filter((commit) => !this.blobs.has(commit));
    const nameOf = (commit: string): string => `${commit}:${POLICY_FILE}`;
    const objects = readObjects(this.repository, unread.map(nameOf));
    for (const commit of unread) this.blobs.set(commit, objects.get(nameOf(commit)));
  }

  blobAt(commit: string): GitObject | undefined {
    this.preload([commit]);
    return this.blobs.get(commit);
  }

  /** The policy in the first place that has one, valid or not. */
  first(places: PolicyPlace[]): FoundPolicy | null {
    this.preload(places.flatMap(({ commit }) => commit ?? []));
    for (const place of places) {
      const parsed = place.commit ? this.at(place.commit) : this.working();
      if (parsed) return { ...place, parsed };
    }
    return null;
  }

  at(commit: string): ParsedPolicy | null {
    const blob = this.blobAt(commit);
    return blob ? this.parse(blob.id, blob.content) : null;
  }

  private working(): ParsedPolicy | null {
    const folder = policyWorktree(this.repository);
    const bytes = folder && readIfPresent(join(folder, POLICY_FILE));
    return bytes ? this.parse('working', bytes) : null;
  }

  private parse(key: string, bytes: Buffer): ParsedPolicy {
    const parsed =
      this.parsed.get(key) ??
      derived(this.repository, `policy-${key}`, bytes.toString('base64'), () =>
        loadParsers().parsePolicy(bytes),
      );
    this.parsed.set(key, parsed);
    return parsed;
  }
}

/** The worktree with a working policy: this one, else the main one, as a new worktree lacks uncommitted files. */
export function policyWorktree(repository: Repository): string | null {
  const { worktree } = repository;
  const main = worktreeOfCommonDir(repository);
  return [worktree, main].find((folder) => folder && existsSync(join(folder, POLICY_FILE))) ?? worktree;
}
