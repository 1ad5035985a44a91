// The package's main file loads its parts in a way that no bundler follows.
import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser/lib/esm/main.js';
import { type Blanks, type Editing, endOfContent, LAST, newlineOf, type Path, splice } from './editing';

/** In `Blanks`: the file had no value at all. */
const NO_VALUE = '(file)';

/** JSON, with comments and trailing commas. The library's own `modify` would lay out the neighbouring lines anew. */
export const JSON_EDITING: Editing = {
  parse(text) {
    const root = rootOf(text);
    return root ? (getNodeValue(root) as unknown) : {};
  },
  add,
  remove,
};

function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, first.offset).split('\n').length} is not JSON: ${cause.toLowerCase()}`);
  }
  if (root && root.type !== 'object') throw new Error('it is not a JSON object');
  return root;
}

/** Of two keys with one name, the agents take the last. */
function childOf(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.children?.[key];
  return parent?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function add(text: string, path: Path, value: object, blanks: Blanks): string {
  const root = rootOf(text);
  if (!root) {
    blanks[NO_VALUE] = text === '' || text.endsWith('\n') ? '' : newlineOf(text);
    return add(`${text}${blanks[NO_VALUE]}{}${newlineOf(text)}`, path, value, blanks);
  }
  let container = root;
  for (const [depth, key] of path.entries()) {
    const [type, name] = key === LAST ? ['array', 'a list'] : ['object', 'an object'];
    if (container.type !== type) throw new Error(`"${path.slice(0, depth).join('.')}" is not ${name}`);
    const child = childOf(container, key);
    if (child) {
      container = child;
      continue;
    }
    if (isBlank(text, container)) blanks[path.slice(0, depth).join('.')] ??= textOf(text, container);
    const nested = path.slice(depth + 1).reduceRight((inner, at) => (at === LAST ? [inner] : { [at]: inner }), value);
    return append(text, container, key === LAST ? undefined : JSON.stringify(key), nested);
  }
  throw new Error(`"${path.join('.')}" is there already`);
}

function append(text: string, container: Node, key: string | undefined, value: object): string {
  const last = container.children?.at(-1);
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const closer = endOf(container) - 1;
  const wasBlank = isBlank(text, container);
  const isLaidOut = (node?: Node): boolean => !node || textOf(text, node).includes('\n');
  const outer = container.parent?.parent ?? container.parent;

  let inserted = `${key ? `${key}:` : ''}${JSON.stringify(value)}`;
  let closing = '';
  if (isLaidOut(container) || (wasBlank && isLaidOut(outer))) {
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const margin = indentAt(text, container.offset);
    const indent = (last && indentAt(text, last.offset)) || margin + unit;
    const lines = `\n${key ? `${key}: ` : ''}${JSON.stringify(value, null, unit)}`;
    inserted = lines.replaceAll('\n', newlineOf(text) + indent);
    if (!isLaidOut(container)) closing = newlineOf(text) + margin;
  }
  const at = endOfContent(text, closer);
  const added = splice(text, at, at, `${inserted}${hasTrailingComma ? ',' : ''}${closing}`);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

function remove(text: string, path: Path, blanks: Readonly<Blanks>): string {
  const nodeAt = (within: string, at: Path): Node | undefined => at.reduce(childOf, rootOf(within));
  const found = nodeAt(text, path);
  if (!found) return text;
  const rest = cut(text, found.parent?.type === 'property' ? found.parent : found);
  const outer = path.slice(0, -1);
  const container = nodeAt(rest, outer);
  if (!container || !isBlank(rest, container)) return rest;

  const blank = blanks[outer.join('.')];
  if (blank === undefined && outer.length > 0) return remove(rest, outer, blanks);
  const restored = splice(rest, container.offset, endOf(container), blank ?? '{}');
  const lead = outer.length === 0 ? blanks[NO_VALUE] : undefined;
  return lead === undefined ? restored : restored.replace(new RegExp(String.raw`${lead}\{\}(?:\r?\n)?$`), '');
}

/** Takes out a property or an item, with one comma and the line that it had to itself. */
function cut(text: string, node: Node): string {
  const comma = commaAfter(text, node);
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const rest = comma === undefined ? text : splice(text, comma, comma + 1);
  const before = rest.slice(0, node.offset);
  const lineStart = before.search(/\r?\n[ \t]*$/);
  // What follows on its line must not end up behind a comment of the line above.
  const above = before.slice(previous ? endOf(previous) : node.parent?.offset, lineStart);
  const canJoin = !/\/\/.*$/.test(above) || /^[ \t]*\r?\n/.test(rest.slice(endOf(node)));
  const shorter = splice(rest, lineStart >= 0 && canJoin ? lineStart : node.offset, endOf(node));
  const earlierComma = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return earlierComma === undefined ? shorter : splice(shorter, earlierComma, earlierComma + 1);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

const endOf = (node: Node): number => node.offset + node.length;
const textOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
const isBlank = (text: string, container: Node): boolean => textOf(text, container).slice(1, -1).trim() === '';
