import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { type Editing, endOfContent, newlineOf, type Path, splice } from './editing';

/** TOML. It adds only a table of strings and lists of strings, one level down, which is what an MCP entry is. */
export const TOML_EDITING: Editing = {
  parse: (text) => getStaticTOMLValue(treeOf(text)),
  add,
  remove,
};

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    throw error instanceof ParseError ? new Error(`line ${error.lineNumber} is not TOML: ${error.message}`) : error;
  }
}

function add(text: string, path: Path, value: object): string {
  // JSON's strings and lists are also TOML's.
  const pairs = Object.entries(value).map(([key, one]) => `${key} = ${JSON.stringify(one)}`);
  const parent = partsOf(text).find((part) => part.path.join('.') === path.slice(0, -1).join('.'))?.node;
  if (parent?.type === 'TOMLKeyValue') {
    if (parent.value.type !== 'TOMLInlineTable') throw new Error(`"${path.slice(0, -1).join('.')}" is not a table`);
    // No header can add to an inline table.
    const at = parent.value.range[0] + 1;
    return splice(text, at, at, `${path.at(-1)} = { ${pairs.join(', ')} }${parent.value.body.length > 0 ? ',' : ''}`);
  }
  const newline = newlineOf(text);
  const table = [`[${path.join('.')}]`, ...pairs].join(newline);
  const at = endOfContent(text, text.length);
  return text.trim() ? splice(text, at, at, newline + newline + table) : table + newline + text;
}

/** The agent may have added to the entry, in tables of their own. */
function remove(text: string, path: Path): string {
  const found = partsOf(text).find((part) => path.every((key, depth) => part.path[depth] === key))?.node;
  if (!found) return text;
  const [start, end] = found.range;
  const lead = found.type === 'TOMLTable' ? text.slice(0, start).search(/(?:\r?\n){1,2}$/) : -1;
  const tail = found.parent.type === 'TOMLInlineTable' ? /^\s*,/ : /^\r?\n/;
  const rest =
    lead >= 0 ? splice(text, lead, end) : splice(text, start, end + (tail.exec(text.slice(end))?.[0].length ?? 0));
  return remove(rest, path);
}

interface Part {
  path: Path;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

/** Every table and key, each before those within it. */
function partsOf(text: string): Part[] {
  const within = (outer: Path, nodes: Part['node'][]): Part[] =>
    nodes.flatMap((node) => {
      const isTable = node.type === 'TOMLTable';
      const path = isTable ? node.resolvedKey : [...outer, ...getStaticTOMLValue(node.key)];
      const inner = isTable ? node.body : node.value.type === 'TOMLInlineTable' ? node.value.body : [];
      return [{ path, node }, ...within(path, inner)];
    });
  return within([], treeOf(text).body[0].body);
}
