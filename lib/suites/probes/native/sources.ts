import { decodeText } from '../../../system/decode.ts';
import { hasCode } from '../../../system/errors.ts';
import { readIfPresent } from '../../../system/files.ts';

const FIXTURE_FOLDER =
  /(^|\/)(_*fixtures?_*|test[-_]?data|test[-_]fixtures|_?vendor|third[-_]party|node_modules|site-packages)\//;

/** Test files in such a folder are data for other tests, or another project's. */
export const isFixture = (file: string): boolean => FIXTURE_FOLDER.test(file);

/** Empty where there is no such file. */
export function readText(path: string): string {
  try {
    return decodeText(readIfPresent(path) ?? Buffer.alloc(0));
  } catch (error) {
    if (hasCode(error, 'EISDIR', 'ELOOP')) return '';
    throw error;
  }
}
