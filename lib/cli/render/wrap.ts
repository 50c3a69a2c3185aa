const MIN_WIDTH = 30;

/** Breaks a text that starts in column `indent` between words, and lines the rest up beneath it. */
export function wrap(text: string, indent: number, columns: number): string {
  const width = columns - indent;
  if (text.length < width || width < MIN_WIDTH) return text;
  const lines = text.match(new RegExp(`\\S.{0,${width - 2}}(?=\\s|$)|\\S+`, 'g')) ?? [text];
  return lines.join(`\n${' '.repeat(indent)}`);
}
