import { LIMITS } from '../base/limits';
import { oneLine, sentences } from '../base/text';
import { foldersOfHeading, within } from './heading-folders';
import type { LeftOut } from './left-out';
import { type Block, textIn } from './markdown-blocks';
import { blocksAsMeant } from './plain-text-rules';
import {
  changesMeaning,
  inContext,
  isAffirmation,
  isBareNegation,
  isCommanding,
  isFragment,
  isLabel,
  isLeadIn,
  isNegative,
  labelOf,
} from './rule-context';

export interface Rule {
  line: number;
  text: string;
  /** The paragraphs that it is made of, as a reader sees them. */
  passages: string[];
  /** The patterns of the folders that its headings name. */
  folders?: readonly string[];
}

interface Context {
  labels: readonly string[];
  /** The nearest heading, if no label stands in for it. */
  topic?: string;
}

/** With its sub-items or its command a rule may have this many characters, which leaves room for its labels. */
const LONGEST_JOINED = LIMITS.statementCharacters - 200;
const LONGEST_LABEL = 300;
const SHELL = /^(?:(?:ba|z|fi|pw)?sh|shell|console|powershell|ps1|cmd|bat)\b/i;
/** Where a file has headings for two of these, each limits its rules: four spaces under Python, tabs under Go. */
const AREA =
  /(?<![\w.])(?:python|go|golang|rust|java|kotlin|swift|ruby|php|c\+\+|c#|typescript|javascript|sql|css|shell|bash|front-?end|back-?end|client|server|mobile|ios|android|windows|macos|linux|production|staging)(?![\w+#])/i;

/** Each paragraph, list item and table row is one rule, as written, after the labels that it needs. */
export function readRules(markdown: string): { rules: Rule[]; leftOut: LeftOut[] } {
  const blocks = blocksAsMeant(markdown);
  const areas = new Set(blocks.flatMap(({ type, text }) => (type === 'heading' && AREA.exec(text)?.[0]) || []));
  const isOnlyTitle = blocks.filter(({ tag }) => tag === 'h1').length === 1;
  const reader = new RuleReader();
  let headings: Block[] = [];
  let start = 0;
  for (let end = 0; end <= blocks.length; end++) {
    const next = blocks[end];
    if (next && next.type !== 'heading') continue;
    const heading = headings.at(-1);
    const known = reader.rules.length;
    const isEmpty = start === end && heading && (!next || next.tag <= heading.tag);
    if (isEmpty && isCommanding(heading.text) && heading.shown.split(' ').length > 2 && !isBareNegation(heading.text))
      reader.keep(heading, heading.text, contextOf(headings.slice(0, -1)));
    else reader.readSection(blocks.slice(start, end), contextOf(headings));
    const folders = headings.map((one) => foldersOf(one).patterns).reduce<readonly string[]>(within, []);
    for (const rule of reader.rules.slice(known)) rule.folders = folders;
    if (next) headings = [...headings.filter(({ tag }) => tag < next.tag), next];
    start = end + 1;
  }
  return reader;

  function foldersOf(heading: Block): ReturnType<typeof foldersOfHeading> {
    return foldersOfHeading(heading.text, heading === blocks[0] && heading.tag === 'h1' && isOnlyTitle);
  }

  function contextOf(path: readonly Block[]): Context {
    const labels: string[] = [];
    let topic: string | undefined;
    for (const heading of path) {
      const label = heading.text.length > LONGEST_LABEL || foldersOf(heading).saysNoMore ? '' : labelOf(heading.text);
      const isTitle =
        heading === blocks[0] &&
        heading.tag === 'h1' &&
        !isBareNegation(label) &&
        blocks.some((block) => block.tag === 'h2');
      const isNeeded = isAffirmation(label)
        ? labels.some(isNegative) || /^(?:allowed|exception)/i.test(label)
        : changesMeaning(label) || heading.text.endsWith(':') || (areas.size > 1 && AREA.test(label));
      if (label && isNeeded && !isTitle) labels.push(label);
      topic = labels.includes(label) ? undefined : label;
    }
    return { labels, topic };
  }
}

class RuleReader {
  readonly rules: Rule[] = [];
  readonly leftOut: LeftOut[] = [];

  /** Under "Never", it is the list that is forbidden, and not the remarks around it. */
  readSection(blocks: readonly Block[], context: Context): void {
    const remarks = { labels: context.labels.filter((label) => !isBareNegation(label)), topic: context.topic };
    this.read(blocks, context, blocks.some(isList) ? remarks : context);
  }

  private read(blocks: readonly Block[], context: Context, remarks = context): void {
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      if (block.type === 'paragraph') index += this.readParagraph(block, blocks[index + 1], context, remarks) ? 1 : 0;
      else if (isList(block)) for (const item of block.children) this.readItem(item, context);
      else if (block.type === 'table') this.readTable(block, context);
      else if (block.type === 'blockquote' && isCommanding(textIn(block))) this.read(block.children, remarks);
      else if (block.type === 'blockquote') this.leave(block, 'it is a quotation');
      else if (block.type === 'html_block') this.leave(block, 'it is HTML or a comment');
      else if (block.type === 'heading') this.keep(block, block.text, context);
      else if (block.type === 'hr') continue;
      else if (index === 0 && (context.topic ?? context.labels[0]) && commandOf(block))
        this.keep(block, commandOf(block), context, true);
      else this.leave(block, 'it is a block of code');
    }
  }

  keep(block: Block, written: string, { labels, topic }: Context, needsTopic = false): void {
    const text = oneLine(written).replace(/^\[(?:[ xX]|![A-Z]+)\](?: |$)/, '');
    if (!/[\p{L}\p{N}]/u.test(text)) return;
    const reason = text.length > LIMITS.statementCharacters ? undefined : whyNoRule(text);
    if (reason) return this.leave(block, reason);
    const all = topic && (needsTopic || isFragment(text)) ? [...labels, topic] : labels;
    // "These will get a change rejected." introduces the list, and is not itself forbidden.
    const isIntroduction = /^(?:these|the following|below)\b/i.test(text);
    const kept = isIntroduction ? all.filter((label) => !isBareNegation(label)) : all;
    this.rules.push({ line: block.line, text: inContext(kept, text), passages: passagesIn(block) });
  }

  private leave(block: Block, reason: string): void {
    const text = textIn(block);
    if (text) this.leftOut.push({ line: block.line, text, reason });
  }

  /** Says whether it has taken the next block too. */
  private readParagraph(block: Block, next: Block | undefined, context: Context, remarks: Context): boolean {
    const text = oneLine(block.text);
    const command = next && commandOf(next);
    if (command && text.length + command.length < LONGEST_JOINED) {
      this.keep(block, `${text} ${command}`, remarks);
      return true;
    }
    if (
      next &&
      (isList(next) || next.type === 'table'
        ? isLeadIn(text)
        : next.type === 'paragraph' && isLabel(text) && !isLabel(next.text))
    ) {
      this.readUnder(block, [next], context);
      return true;
    }
    if (isLabel(text)) this.leave(block, 'it only introduces what follows');
    else this.keep(block, text, remarks);
    return false;
  }

  /** Of a lead-in with several sentences, only the last introduces the list. */
  private readUnder(leadIn: Block, blocks: readonly Block[], context: Context): void {
    const all = sentences(oneLine(leadIn.text));
    const last = all.pop() ?? '';
    if (all.length > 0) this.keep(leadIn, all.join(' '), context);
    if (last.length > LONGEST_LABEL) this.keep(leadIn, last, context);
    const label = last.length > LONGEST_LABEL ? '' : labelOf(last);
    const isIdle = !label || (/^(?:do|do['’]?s)$/i.test(label) && !context.labels.some(isNegative));
    if (isIdle) return this.read(blocks, context);
    const inner = { labels: [...context.labels, label] };
    // Steps keep their numbers, since their order is part of what they say.
    const numbered = (item: Block): Block => {
      const [first, ...rest] = item.children;
      return first?.type === 'paragraph'
        ? { ...item, children: [{ ...first, text: `(${item.info}) ${first.text}` }, ...rest] }
        : item;
    };
    const isSteps = (block: Block): boolean => block.type === 'ordered_list' && !inner.labels.some(isNegative);
    this.read(
      blocks.map((block) => (isSteps(block) ? { ...block, children: block.children.map(numbered) } : block)),
      inner,
    );
  }

  /** What stands under a whole sentence explains it, so the two stay together if they fit. */
  private readItem(item: Block, context: Context): void {
    const [first, ...rest] = item.children;
    if (first?.type !== 'paragraph' || rest.length === 0) return this.read(item.children, context);
    const text = oneLine(first.text);
    if (isLeadIn(text) && rest.some(isList)) return this.readUnder(first, rest, context);
    const whole = inOneLine(item);
    if (whole && whole.length <= LONGEST_JOINED) this.keep(item, whole, context);
    else this.read(item.children, context);
  }

  private readTable({ children: [head, body] }: Block, context: Context): void {
    const names = head?.children[0]?.children.map(({ text }) => text) ?? [];
    for (const row of body?.children ?? []) {
      const cells = row.children.flatMap(({ text }, column) =>
        text ? [[names[column], text].filter(Boolean).join(': ')] : [],
      );
      // Columns such as "Avoid" and "Use instead" say for themselves which way round they are.
      const labels = names.some(isNegative) ? context.labels.filter((label) => !isBareNegation(label)) : context.labels;
      this.keep(row, cells.join('; '), { labels });
    }
  }
}

/** Nothing if it holds something that does not go into a line, such as a table or a listing. */
function inOneLine(block: Block): string | undefined {
  if (block.type === 'paragraph') return oneLine(block.text);
  if (block.type !== 'list_item' && !isList(block)) return commandOf(block) || undefined;
  const parts = block.children.map(inOneLine);
  if (parts.includes(undefined)) return undefined;
  return isList(block) ? `(${parts.join('; ')})` : parts.join(' ');
}

/** Shell commands, or one line of anything, as code in a sentence. Empty for any other block. */
function commandOf({ type, info, text }: Block): string {
  if ((type !== 'fence' && type !== 'code_block') || text.length > LONGEST_JOINED) return '';
  const lines = text.replaceAll('\\\n', ' ').split('\n').map(oneLine).filter(Boolean);
  if (!SHELL.test(info) && lines.length > (info ? 1 : 3)) return '';
  return lines.map((line) => (line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``)).join(', ');
}

function whyNoRule(text: string): string | undefined {
  if (text.split(' ').every((word) => word.startsWith('@') && /[./]/.test(word)))
    return 'it names a file to import by itself';
  if (/^~~[^~]+~~\.?$/.test(text)) return 'it is struck out';
  if (!/\p{L}/u.test(text.replace(/!\[[^\]]*\]\([^)]*\)|\[[^\]]*\]\(#[^)]*\)|(?<=\))\]\([^)]*\)/g, '')))
    return 'it is only a picture, a number or a link within the file';
  if (
    /^This (?:file|document) (?:provides|gives|contains) (?:guidance|instructions)\b/i.test(text) &&
    !/[.!] /.test(text)
  )
    return 'it is about the file itself';
  return undefined;
}

function isList({ type }: Block): boolean {
  return type.endsWith('_list');
}

function passagesIn(block: Block): string[] {
  return block.type === 'paragraph' ? [block.shown.replace(/^\[[ xX]\] /, '')] : block.children.flatMap(passagesIn);
}
