import { fileURLToPath } from 'node:url';

/** The project's files on the stack, innermost first. Call sites are far cheaper than a formatted stack. */
export function callingFiles(): string[] {
  const saved = {
    prepareStackTrace: Reflect.get(Error, 'prepareStackTrace') as unknown,
    stackTraceLimit: Error.stackTraceLimit,
  };
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_error: Error, sites: unknown) => sites, stackTraceLimit: 14 });
  Error.captureStackTrace(holder);
  const sites = holder.stack;
  Object.assign(Error, saved);
  return (Array.isArray(sites) ? sites : [])
    .map((site) => site.getFileName() ?? '')
    .filter((file) => file && !file.startsWith('node:') && !file.includes('node_modules'))
    .map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file));
}
