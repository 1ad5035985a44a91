import { basename } from 'node:path';
import { derivedId } from '../../base/ids';
import { refusal } from '../../base/problem';
import { oneLine } from '../../base/text';
import { isInside } from '../../project/project';
import type { Person } from '../person';
import type { Message } from './chat-formats';
import { findBlock, linesOf, parseMarkdown } from './marked-block';

/** Each paragraph and list item is one message. Code, quotations, headings, tables and Sunwell's block are none. */
export async function readInstructions(
  { project, workspaces }: Person,
  path: string,
  text: string,
): Promise<{ from: 'own-file' | 'project-file'; messages: Message[] }> {
  if (/[\0\uFFFD]/.test(text)) throw refusal(`${path}: it is not UTF-8 text. Save the file as UTF-8.`);
  const lines = linesOf(text);
  const block = findBlock(path, lines);
  const rest = block ? lines.toSpliced(block.begin, block.end - block.begin + 1, '\n') : lines;
  const tokens = parseMarkdown(rest.join('').replace(/^---\s*\n(?=[\w-]+:)[^]*?\n---\s*\n/, ''));

  const places = await Promise.all(project.folders().map((folder) => isInside(folder, path).catch(() => false)));
  const from = places.includes(true) ? 'project-file' : 'own-file';
  // Two projects may have the same rule, and each must learn it. The name alone survives a move.
  const owner = from === 'project-file' ? basename(workspaces.key) : '';
  const messages: Message[] = [];
  let quoteDepth = 0;
  for (const [index, { type, nesting, children }] of tokens.entries()) {
    if (type.startsWith('blockquote')) quoteDepth += nesting;
    if (quoteDepth > 0 || tokens[index - 1]?.type !== 'paragraph_open') continue;
    // A name in backticks is part of the sentence, and learning would take it for a quotation.
    const pieces = (children ?? []).map((child) =>
      child.type.endsWith('break') ? ' ' : ['text', 'code_inline'].includes(child.type) ? child.content : '',
    );
    const sentence = oneLine(pieces.join('')).replace(/^\[[ xX]\] /, '');
    const isProse = children?.some((child) => child.type === 'text' && /\p{L}/u.test(child.content));
    const isOnlyImports = sentence.split(' ').every((word) => word.startsWith('@'));
    if (isProse && !isOnlyImports)
      messages.push({ id: derivedId('instructions', owner, sentence.toLowerCase()), text: sentence });
  }
  return { from, messages };
}
