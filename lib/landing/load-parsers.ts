import { createRequire } from 'node:module';
import { packageFile } from '../system/package-files.ts';
import type * as parsers from './parsers.ts';

/** Everything that needs the YAML library, which is too slow to load for each push. */
export const loadParsers = (): typeof parsers =>
  createRequire(import.meta.url)(packageFile('dist/lib/parsers.cjs')) as typeof parsers;
