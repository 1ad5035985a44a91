import MarkdownIt, { type Token } from 'markdown-it';
import { asData } from '../base/chat';
import { notText, strictDecoder } from '../base/decoding';
import { refusal } from '../base/problem';
import { oneLine } from '../base/text';
import { textOf } from '../storage/files';
import { STYLE_HEADING } from '../style/guide';

const BEGIN = '<!-- sunwell:begin -->';
const END = '<!-- sunwell:end -->';
const MARKER = /^[ \t]*<!--\s*sunwell\s*:\s*(begin|end)\s*-->\s*$/i;
/** In a message, the markers end and start a line, so that code or prose that only names them is left alone. */
const BLOCK =
  /<!-- *sunwell *: *begin *-->[ \t]*\r?\n(?:(?!<!-- *sunwell *:)[^])*?^[ \t]*<!-- *sunwell *: *end *-->/gim;
const STYLE_SECTION = new RegExp(
  String.raw`^[ \t]*${STYLE_HEADING}[ \t]*\r?\n[^]*?(?=^[ \t]*(?:#{1,2} |<!-- *sunwell *: *end))`,
  'gim',
);
/** The byte order mark of UTF-8, read as Latin-1. */
const BOM = '\xEF\xBB\xBF';

/** A tool's result is marked like the block of an instructions file, and so is found wherever a client puts it. */
export function marked(text: string, lineEnd = '\n'): string {
  return [BEGIN, text, END].join(lineEnd);
}

/** Learned text as one line that can be neither a marker nor a heading. */
export function asLine(text: string): string {
  return asData(oneLine(text)).replaceAll('<!--', '<\u200b!--').replace(/^#/, '\u200b#');
}

/** Takes the guide out of each block, and leaves its facts. */
export function withoutStyle(text: string): string {
  return text.replace(BLOCK, (block) => block.replace(STYLE_SECTION, '(The style is in the system message.)\n'));
}

export function withoutBlocks(text: string, replacement: string): string {
  return text.replace(BLOCK, () => replacement);
}

/** The file's bytes with `body` between the markers, or in a new block at the end. No other byte changes. */
export function withBlock(path: string, file: Buffer, body: string): Buffer {
  const { encoding } = strictDecoder(file);
  // In Latin-1 each byte is one character, so bytes that are not UTF-8 come back as they were.
  if (encoding === 'utf-8')
    return Buffer.from(textWithBlock(path, file.toString('latin1'), Buffer.from(body).toString('latin1')), 'latin1');
  const wide = Buffer.from(`\uFEFF${textWithBlock(path, textOf(path, file), body)}`, 'utf16le');
  return encoding === 'utf-16be' ? wide.swap16() : wide;
}

function textWithBlock(path: string, whole: string, body: string): string {
  if (whole.includes('\0')) throw refusal(`${path}: ${notText('utf-8')}`);
  const bom = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(bom.length);
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const inner = `\n${body}\n`.replaceAll('\n', lineEnd);
  const lines = linesOf(text);
  const block = findBlock(path, lines);
  if (block) return bom + lines.toSpliced(block.begin + 1, block.end - block.begin - 1, inner + lineEnd).join('');

  const endsInBreak = !text || /[\r\n]$/.test(text);
  const gap = (endsInBreak ? '' : lineEnd) + (lines.at(-1)?.trim() ? lineEnd : '');
  const extended = text + gap + marked(inner, lineEnd) + (endsInBreak ? lineEnd : '');
  if (!findBlock(path, linesOf(extended))) throw refusal(`${path}: it ends inside a code block. Close that first.`);
  return bom + extended;
}

/** The lines of the two markers, counted from 0. A marker stands alone on its line, and outside fenced code. */
export function findBlock(path: string, lines: readonly string[]): { begin: number; end: number } | undefined {
  const isFenced = new Uint8Array(lines.length);
  for (const { type, map } of parseMarkdown(lines.join(''), { skipsInline: true }))
    if (type === 'fence' && map) isFenced.fill(1, ...map);
  const markers = lines.flatMap((line, index) => {
    const kind = MARKER.exec(line)?.[1]?.toLowerCase();
    return kind && !isFenced[index] ? [{ kind, index }] : [];
  });
  const [begin, end, another] = markers;
  if (!begin) return undefined;
  if (begin.kind === 'begin' && end?.kind === 'end' && !another) return { begin: begin.index, end: end.index };
  const found = markers.slice(0, 6).map(({ kind, index }) => `${kind} on line ${index + 1}`);
  throw refusal(
    `${path}: Sunwell's markers are broken (${found.join(', ')}). It needs one sunwell:begin and then one sunwell:end, each alone on its line.`,
  );
}

/** Each with its line break. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export function parseMarkdown(text: string, { skipsInline = false } = {}): Token[] {
  return new MarkdownIt({ html: true }).disable(skipsInline ? ['inline'] : []).parse(text, {});
}
