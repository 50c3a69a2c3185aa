import { resolve } from 'node:path';

/**
 * A file that ships with the package, such as `templates/…` or `dist/probes/…`.
 * This module is two folders deep both as source and bundled, and the installed runtime has the same layout.
 */
export const packageFile = (...parts: string[]): string => resolve(import.meta.dirname, '../..', ...parts);
