import { isMap, isScalar, isSeq, parseDocument, stringify } from 'yaml';

/** Sets one key, such as `review.mode`, and leaves every other character of the text as it is. */
export function withPolicyKey(
  text: string,
  keys: [string] | [string, string],
  value: string | string[],
): string {
  const document = parseDocument(text, { merge: true });
  const inline = stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false }).trimEnd();
  const [top, inner] = keys;
  const old = document.getIn(keys, true);
  if (isScalar(old) && old.range) return text.slice(0, old.range[0]) + inline + text.slice(old.range[1]);

  const parent = document.get(top, true);
  if (inner && isMap(parent) && !parent.flow && parent.range) {
    const [start] = parent.range;
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
    return `${text.slice(0, start)}${inner}: ${inline}\n${indent}${text.slice(start)}`;
  }
  if (inner && isScalar(parent) && parent.source === '')
    return text.replace(new RegExp(`^${top}:.*`, 'm'), (line) => `${line}\n  ${inner}: ${inline}`);
  if (!parent && !(isMap(document.contents) && document.contents.flow))
    return `${text.replace(/\n?$/, '\n')}${top}:${inner ? `\n  ${inner}:` : ''} ${inline}\n`;

  // Flow style has no line of its own to add.
  if (isScalar(parent)) document.delete(top);
  document.setIn(keys, value);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Adds to a top-level list, and leaves the other lines as they are wherever the layout has room for new ones. */
export function withListEntries(text: string, key: string, entries: object[]): string {
  const document = parseDocument(text, { merge: true });
  const list = document.get(key, true);
  const lines = (indent: number): string =>
    stringify(entries, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(indent));
  const endingLine = (part: string): string => part.replace(/\n?$/, '\n');
  if (!list && isMap(document.contents) && !document.contents.flow && !document.directives?.docEnd)
    return `${endingLine(text)}${key}:\n${lines(2)}`;
  if (isSeq(list) && !list.flow && list.range) {
    const [start, end] = list.range;
    return (
      endingLine(text.slice(0, end)) + lines(start - text.lastIndexOf('\n', start) - 1) + text.slice(end)
    );
  }
  document.set(key, document.createNode([...(isSeq(list) ? list.items : []), ...entries]));
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
