import { join } from 'node:path';
import type { Repository } from '../system/repository.ts';

export const runtimeDir = ({ gateDir }: Repository): string => join(gateDir, 'runtime');

export const nodePathFile = ({ gateDir }: Repository): string => join(gateDir, 'node-path');

export const launcherFile = ({ gateDir }: Repository): string => join(gateDir, 'bin', 'tegate-hooks');

/** Exists from `install` until `uninstall`. */
export const carriersDir = ({ gateDir }: Repository): string => join(gateDir, 'carriers');

export const seenGitsFile = (repository: Repository): string => join(carriersDir(repository), 'gits.json');

export const defaultHooksDir = ({ commonDir }: Repository): string => join(commonDir, 'hooks');

/** Stands in for the user's hooks folder, through an included `core.hooksPath`. */
export const ownHooksDir = (repository: Repository): string => join(carriersDir(repository), 'hooks');
