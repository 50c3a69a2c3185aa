import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';

/** Whether a relative path lies in the checkout. A folder on the way may be a link that leads out. */
export function staysInside(dir: string, path: string): boolean {
  let folder = dirname(join(dir, path));
  while (!existsSync(folder)) folder = dirname(folder);
  return !isAbsolute(path) && (realpathSync(folder) + sep).startsWith(realpathSync(dir) + sep);
}
