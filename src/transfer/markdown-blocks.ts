import { oneLine } from '../base/text';
import { parseMarkdown } from './marked-block';

/** Markdown as a tree. Text is as written, with its backticks. */
export interface Block {
  /** markdown-it's name, such as `paragraph`, `bullet_list`, `list_item`, `fence` or `tr`. */
  type: string;
  /** `h2` for a heading. */
  tag: string;
  /** A fence's language, or an item's number. */
  info: string;
  markup: string;
  /** From 1. */
  line: number;
  text: string;
  /** The words as a reader sees them. */
  shown: string;
  children: Block[];
}

export function blocksOf(markdown: string, firstLine = 1): Block[] {
  const top: Block[] = [];
  const open: Block[] = [];
  for (const token of parseMarkdown(markdown)) {
    const { type, tag, info, markup, map, nesting, content, children } = token;
    const parent = open.at(-1);
    if (nesting < 0) {
      open.pop();
    } else if (type === 'inline' && parent) {
      const pieces = (children ?? []).map((child) =>
        child.type.endsWith('break') ? ' ' : ['text', 'code_inline'].includes(child.type) ? child.content : '',
      );
      Object.assign(parent, { text: content, shown: oneLine(pieces.join('')) });
    } else {
      const line = map ? map[0] + firstLine : (parent?.line ?? firstLine);
      const block = {
        type: type.replace(/_open$/, ''),
        tag,
        info,
        markup,
        line,
        text: content,
        shown: '',
        children: [],
      };
      (parent?.children ?? top).push(block);
      if (nesting > 0) open.push(block);
    }
  }
  return top;
}

export function textIn({ text, children }: Block): string {
  return oneLine([text, ...children.map(textIn)].join(' '));
}

/** `-----`, `= = =`, `────` or the border of a box. */
export function isRuled(line: string): boolean {
  return /^[\s\-=_*~#+|.·•–—\u2500-\u259F]+$/.test(line) && line.replace(/\s/g, '').length >= 3;
}
