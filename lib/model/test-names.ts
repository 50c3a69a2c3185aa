/**
 * Matches a test by its whole name, by its last titles, or with its file in front (`file::name`).
 * `*` stands for anything. Parameters (`[1-2]`) and repeat numbers (` #2`) may be left off.
 */
export function testMatcher(pattern: string): (file: string | null, test: string) => boolean {
  const matches = wildcardMatcher(pattern);
  return (file, test) =>
    [test, test.replace(/ #\d+$/, '').replace(/(?<=\w)\[.*\]$/s, '')].some(
      (name) =>
        matches(name) ||
        matches(name.replaceAll(' > ', ' ')) ||
        matches(`${file}::${name}`) ||
        [...name.matchAll(/ > |::/g)].some(({ index, 0: joint }) =>
          matches(name.slice(index + joint.length)),
        ),
    );
}

/** Path globs do not fit names, in which `[1]` is text and `*` has to cross `/`. */
export function wildcardMatcher(pattern: string): (text: string) => boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let position = first.length;
    for (const piece of rest) {
      const found = text.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return text.length - last.length >= position && text.endsWith(last);
  };
}
