import { isMap, isScalar, parseDocument, stringify } from 'yaml';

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
