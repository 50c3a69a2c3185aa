import {
  createScanner,
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';

// jsonc-parser's own `modify` reformats the lines around an edit, and its removals take comments with them.

/** Throws a SyntaxError that names the line. */
export function parseJson(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (root && !first) return root;
  const line = text.slice(0, first?.offset).split('\n').length;
  throw new SyntaxError(
    `line ${line} is not valid JSON (${first ? printParseErrorCode(first.error) : 'empty'})`,
  );
}

/** Puts an item first in the list at `path`, creating what is missing of the path. Every other byte stays. */
export function prependItem(text: string, path: string[], item: object): string {
  let container = parseJson(text);
  for (const [depth, key] of path.entries()) {
    if (container.type !== 'object')
      throw new SyntaxError(`${nameOf(path.slice(0, depth))} is not an object`);
    const child = findNodeAtLocation(container, [key]);
    if (!child) {
      const value = path.slice(depth + 1).reduceRight<object>((inner, name) => ({ [name]: inner }), [item]);
      return prepend(text, container, `"${key}": `, value);
    }
    if (container.children?.filter(({ children }) => children?.[0]?.value === key).length !== 1)
      throw new SyntaxError(`it has "${key}" twice`);
    container = child;
  }
  if (container.type !== 'array') throw new SyntaxError(`${nameOf(path)} is not a list`);
  return prepend(text, container, '', item);
}

/** Takes out a property or an item, with its comma and the space before it. */
export function removeNode(text: string, node: Node): string {
  const cut = (from: string, start: number, end: number): string => from.slice(0, start) + from.slice(end);
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const [start, end] = [text.slice(0, node.offset).replace(/[ \t]*$/, '').length, node.offset + node.length];
  // A line comment before the node has to keep its line break.
  const from =
    /\/\/.*\r?\n$/.test(text.slice(0, start)) && !/^,?\r?\n/.test(text.slice(end))
      ? start
      : text.slice(0, start).replace(/\r?\n$/, '').length;
  const after = commaAfter(text, node);
  if (after !== null) return cut(cut(text, after, after + 1), from, end);
  const before = previous ? commaAfter(text, previous) : null;
  return before === null ? cut(text, from, end) : cut(cut(text, from, end), before, before + 1);
}

const nameOf = (path: string[]): string => (path.length > 0 ? `"${path.join('.')}"` : 'its top level');

function prepend(text: string, container: Node, label: string, value: object): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', container.offset) + 1))?.[0] ?? '';
  const added = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', eol + outer + step);
  const ending = container.children?.length ? ',' : container.length === 2 ? eol + outer : '';
  return text.slice(0, container.offset + 1) + added + ending + text.slice(container.offset + 1);
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}
