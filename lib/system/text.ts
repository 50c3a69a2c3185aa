// Control characters, and the marks that reorder text on screen.
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Someone else's text, safe for one line of a terminal. */
export const printable = (text: string): string =>
  text.replace(/\s+/g, (space) => (/[\r\n\t]/.test(space) ? ' ' : space)).replace(UNPRINTABLE, escaped);

/** Someone else's text, safe for a terminal, with its lines and tabs kept. */
export const printableLines = (text: string): string =>
  text
    .replace(/\r\n/g, '\n')
    .replace(UNPRINTABLE, (found) => ('\n\t'.includes(found) ? found : escaped(found)));

/** JSON and YAML escape most characters that a terminal would act on; this escapes the rest. */
export const printableData = (text: string): string =>
  text.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped);

/** One word for POSIX sh. */
export const shellQuote = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A value or a subsection's name in a git config file. */
export const configQuote = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
