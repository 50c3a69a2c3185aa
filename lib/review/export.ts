import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { makePrivateDir, readIfPresent } from '../system/files.ts';
import { gitAsync, type GitOptions } from '../system/git.ts';
import { emptyTree } from '../system/git-objects.ts';
import type { Repository } from '../system/repository.ts';

export interface ExportOptions {
  /** false writes each link as a file that holds its target. */
  symlinks: boolean;
  /** Patterns as in .gitignore. */
  leaveOut: string[];
}

// These outrank every .gitattributes in the tree.
const NEUTRAL_ATTRIBUTES = '* -text -eol -filter -ident !working-tree-encoding !diff\n';

/**
 * A kept folder that holds a commit's files byte for byte. It borrows the repository's objects through a git
 * folder of its own, so that no configuration, attribute or hook applies, and an update writes only what differs.
 */
export class Export {
  private readonly gitDir: string;
  /** Tells whether another process has taken over the folder, as it may once a lock has gone stale. */
  private readonly owner = randomUUID();

  constructor(
    private readonly repository: Repository,
    readonly path: string,
    private readonly options: ExportOptions,
    private readonly signal: AbortSignal,
  ) {
    this.gitDir = `${path}.git`;
  }

  async update(commit: string): Promise<void> {
    if (existsSync(this.readyFile) && (await this.tryCheckOut(commit))) return;
    await this.create(commit);
    if (await this.tryCheckOut(commit)) return;
    await fetchMissingObjects(this.repository, emptyTree(commit), commit, this.signal);
    await this.create(commit);
    await this.checkOut(commit);
  }

  /** Git compares each file's change time, which no program can set, or its content if that time is too recent. */
  async isUnchanged(): Promise<boolean> {
    if (String(readIfPresent(this.readyFile)) !== this.owner) return false;
    if (!existsSync(this.path) || existsSync(join(this.path, '.git'))) return false;
    const lists = await Promise.all([
      this.git(['diff-files', '--name-only']),
      this.git(['ls-files', '--others', '--directory']),
    ]);
    return lists.every((list) => list.length === 0);
  }

  /** The next update starts from nothing. */
  async discard(): Promise<void> {
    await rm(this.readyFile, { force: true });
    await Promise.all([this.path, this.gitDir].map((path) => rm(path, { recursive: true, force: true })));
  }

  async git(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const env = {
      PATH: (this.repository.env ?? process.env).PATH,
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: this.path,
      GIT_OBJECT_DIRECTORY: join(this.repository.commonDir, 'objects'),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: devNull,
    };
    const settings = [
      `core.symlinks=${this.options.symlinks}`,
      'core.sparseCheckout=true',
      'core.quotePath=false',
    ];
    const command = [...settings.flatMap((setting) => ['-c', setting]), ...args];
    return (await gitAsync({ cwd: this.path, env }, command, { ...options, signal: this.signal })).stdout;
  }

  private get readyFile(): string {
    return join(this.gitDir, 'ready');
  }

  private async create(commit: string): Promise<void> {
    await this.discard();
    makePrivateDir(this.path);
    const format = commit.length === 64 ? 'sha256' : 'sha1';
    await this.git(['init', '--quiet', '--template=', `--object-format=${format}`], {
      env: { GIT_OBJECT_DIRECTORY: undefined },
    });
    writeFileSync(join(makePrivateDir(join(this.gitDir, 'info')), 'attributes'), NEUTRAL_ATTRIBUTES);
  }

  private async checkOut(commit: string): Promise<void> {
    const patterns = ['/*', ...this.options.leaveOut.map((pattern) => `!${pattern}`)];
    writeFileSync(join(this.gitDir, 'info', 'sparse-checkout'), `${patterns.join('\n')}\n`);
    await rm(join(this.path, '.git'), { recursive: true, force: true });
    writeFileSync(this.readyFile, this.owner);
    await this.git(['clean', '-ffdxq']);
    await this.git(['read-tree', '--reset', '-u', commit]);
  }

  /** It fails after a kill, which leaves git's lock behind, and in a partial clone. */
  private async tryCheckOut(commit: string): Promise<boolean> {
    try {
      await this.checkOut(commit);
      return true;
    } catch {
      this.signal.throwIfAborted();
      return false;
    }
  }
}

/** In a partial clone, a diff makes git fetch the files that it needs, in one request. */
export async function fetchMissingObjects(
  repository: Repository,
  from: string,
  to: string,
  signal: AbortSignal,
): Promise<void> {
  await gitAsync(repository, ['diff-tree', '-r', '--shortstat', from, to], { signal });
}
