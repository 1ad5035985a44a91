import type { Range } from './text';

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

export const AT_SPACES = [/\s/g];
const AT_SENTENCES = [/[.!?](?=\s)|[。！？\n]/g, /[,;:](?=\s)|[，、；]/g, ...AT_SPACES];

/** Covers a range with pieces of at most `most` characters, cut after a sentence, else a clause, else a word. */
export function piecesOf(text: string, { start, end }: Range, most: number, breaks = AT_SENTENCES): Range[] {
  const pieces: Range[] = [];
  let from = start;
  while (end - from > most) {
    // Half of a surrogate pair is no character.
    const head = text.slice(from, from + most).replace(/(?<=.)[\ud800-\udbff]$/s, '');
    const last = breaks.map((marks) => [...head.matchAll(marks)].at(-1)?.index).find(Boolean);
    pieces.push({ start: from, end: (from += last ? last + 1 : head.length) });
  }
  return [...pieces, { start: from, end }];
}
