import { dirname, join } from 'node:path';
import { fileKey } from '../../system/digest.ts';

export const checkoutDir = (cache: string): string => join(cache, 'checkout');

/** Names the repository that a cache folder belongs to. Its time says when it was last used. */
export const ownerFile = (cache: string): string => join(cache, 'repository');

/** What the gate knows about a checkout lies beside it, out of the tests' way. */
export const stateDir = (dir: string): string => join(dirname(dir), 'checkout-state');

export const checkoutStateFile = (dir: string): string => join(stateDir(dir), 'checkout.json');

export const setupStateFile = (dir: string): string => join(stateDir(dir), 'setup.json');

export const ownGitDir = (dir: string, prefix: string): string => join(stateDir(dir), fileKey(prefix));
