import { LIMITS } from '../base/limits';
import { type Block, blocksOf, isRuled } from './markdown-blocks';
import { isBareNegation, isCommanding, isLabel, isNegative } from './rule-context';

/** The blocks that a reader sees in a file of rules, which need not be well-formed Markdown. */
export function blocksAsMeant(text: string): Block[] {
  return blocksOf(asMarkdown(text)).flatMap(asMeant);
}

/** Rules files are often plain text, with bullets, ruled lines and tags of their own. Each line keeps its number. */
function asMarkdown(text: string): string {
  const convert = (line: string): string => {
    if (line.length > LIMITS.statementCharacters) return line;
    if (isRuled(line) && !/^\s*(?:-+|=+|~+|[-|\s]*\|[-|\s]*)\s*$/.test(line)) return '***';
    const [, closes, tag = ''] = /^\s*<(\/?)([a-z][\w-]*)>\s*$/i.exec(line) ?? [];
    const name = tag.replace(/[_-]/g, ' ');
    if (closes && /^details$/i.test(tag)) return '######';
    if (tag) return !closes && isNegative(name) ? `###### ${name}` : isNegative(name) ? '######' : '***';
    // A folded section's summary is its heading.
    const summary = /^\s*(?:<details[^>]*>\s*)?<summary>(.*)<\/summary>\s*$/i.exec(line)?.[1];
    if (summary) return `###### ${summary.replace(/<\/?(?:b|strong|h\d)>/gi, '')}`;
    const title = /^\s*[=─━═-]{3,} (.*\p{L}.*) [=─━═-]{3,}\s*$/u.exec(line)?.[1];
    return title ? `## ${title}` : line.replace(/^(\s*)[•◦▪‣●]\s*/, '$1- ');
  };
  const isCode = new Set(
    blocksOf(text).flatMap(function fenced({ type, line, text: code, children }): number[] {
      return type === 'fence' ? code.split('\n').map((_, index) => line + index) : children.flatMap(fenced);
    }),
  );
  return text
    .split('\n')
    .map((line, index) => (isCode.has(index) ? line : convert(line)))
    .join('\n');
}

/** Undoes what Markdown makes of plain text: a heading of a sentence above a ruled line, one paragraph of many rules. */
function asMeant(block: Block): Block[] {
  const { type, markup, text, line } = block;
  if (type === 'code_block' && /^\s*(?:[-*+]|\d+\.) /.test(text))
    return blocksOf(text.replace(/^ {4,}(?=\S)/, ''), line);
  const isSentence =
    type === 'heading' &&
    !markup.startsWith('#') &&
    (/[.!\n]/.test(text) ||
      text.split(' ').length > 5 ||
      (isCommanding(text) && !isBareNegation(text) && text.split(' ').length > 2));
  if (type !== 'paragraph' && !isSentence) return [block];
  const lines = text.split('\n').map((one) => one.trim());
  const firstLabel = lines.findIndex((one) => isLabel(one) && isBareNegation(one));
  const isWrapped = (one: string, index: number): boolean => {
    const before = lines[index - 1];
    if (before === undefined || (firstLabel >= 0 && firstLabel < index)) return false;
    const goesOn =
      /^(?:This|That|These|It|They|Otherwise|Instead)\b/.test(one) || !/^(?:\*\*)?[\p{Lu}\p{So}]/u.test(one);
    return goesOn || /,$/.test(before) || (before.length > 60 && !/[.!?:。]$/.test(before));
  };
  if (lines.length === 1 || lines.some(isWrapped)) return [{ ...block, type: 'paragraph', tag: 'p' }];
  // One rule a line. A line with a colon leads those after it.
  const result: Block[] = [];
  let list: Block | undefined;
  for (const [index, one] of lines.entries()) {
    const paragraph = { ...block, type: 'paragraph', tag: 'p', text: one, line: line + index };
    if (/[:：][*_]*$/.test(one) || isBareNegation(one)) {
      list = { ...paragraph, type: 'bullet_list', text: '', children: [] };
      result.push(paragraph, ...(index < lines.length - 1 ? [list] : []));
    } else if (list) list.children.push({ ...paragraph, type: 'list_item', text: '', children: [paragraph] });
    else result.push(paragraph);
  }
  return result;
}
