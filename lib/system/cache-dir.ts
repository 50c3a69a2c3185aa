import { join } from 'node:path';
import envPaths from 'env-paths';
import { fileKey } from './digest.ts';
import type { Repository } from './repository.ts';

export const cacheRoot = (): string => envPaths('tegate-hooks', { suffix: '' }).cache;

/** A repository's own folder for checkouts and snapshots. It lies outside, since tools search parent folders. */
export const cacheDir = (repository: Repository): string => join(cacheRoot(), fileKey(repository.commonDir));
