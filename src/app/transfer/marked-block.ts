import MarkdownIt, { type Token } from 'markdown-it';
import { refusal } from '../../base/problem';

const BEGIN = '<!-- sunwell:begin -->';
const END = '<!-- sunwell:end -->';
const MARKER = /^[ \t]*<!--\s*sunwell\s*:\s*(begin|end)\s*-->\s*$/i;
/** The byte order mark of UTF-8, read as Latin-1. */
const BOM = '\xEF\xBB\xBF';

/** The file's bytes with `body` between the markers, or in a new block at the end. No other byte changes. */
export function withBlock(path: string, file: Buffer, body: string): Buffer {
  if (file.includes(0)) throw refusal(`${path}: it is not UTF-8 text. Save the file as UTF-8.`);
  // In Latin-1 each byte is one character, so bytes that are not UTF-8 come back as they were.
  const whole = file.toString('latin1');
  const bom = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(bom.length);
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const inner = Buffer.from(`\n${body}\n\n`.replaceAll('\n', lineEnd)).toString('latin1');
  const lines = linesOf(text);
  const block = findBlock(path, lines);
  if (block)
    return Buffer.from(bom + lines.toSpliced(block.begin + 1, block.end - block.begin - 1, inner).join(''), 'latin1');

  const endsInBreak = !text || /[\r\n]$/.test(text);
  const gap = (endsInBreak ? '' : lineEnd) + (lines.at(-1)?.trim() ? lineEnd : '');
  const extended = text + gap + BEGIN + lineEnd + inner + END + (endsInBreak ? lineEnd : '');
  if (!findBlock(path, linesOf(extended))) throw refusal(`${path}: it ends inside a code block. Close that first.`);
  return Buffer.from(bom + extended, 'latin1');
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
