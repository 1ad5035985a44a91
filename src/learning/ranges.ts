import type { Range } from '../base/text';

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

const BREAKS = [/[.!?](?=\s)|[。！？\n]/g, /[,;:](?=\s)|[，、；]/g, /\s/g];

/** Covers a range with pieces of at most `most` characters, cut after a sentence, else a clause, else a word. */
export function piecesOf(text: string, { start, end }: Range, most: number): Range[] {
  const pieces: Range[] = [];
  let from = start;
  while (end - from > most) {
    const head = text.slice(from, from + most);
    const last = BREAKS.map((marks) => [...head.matchAll(marks)].at(-1)?.index).find(Boolean);
    pieces.push({ start: from, end: (from += last ? last + 1 : most) });
  }
  return [...pieces, { start: from, end }];
}
