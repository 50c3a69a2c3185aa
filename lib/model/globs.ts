import picomatch from 'picomatch';

/** Matches paths or branch names. `!glob` excludes, and `folder/` means all that is below it. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const compile = (patterns: string[]): ((path: string) => boolean) =>
    picomatch(
      patterns.map((pattern) => pattern.replace(/^\.?\//, '').replace(/\/$/, '/**')).filter(Boolean),
      { dot: true, flags: 's' },
    );
  const included = compile(globs.filter((glob) => !glob.startsWith('!')));
  const excluded = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}
