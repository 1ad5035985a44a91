import type { Range } from '../base/text';
import { findQuotations, MOST_CHARACTERS, ownText, type Prose } from '../archive/own-prose';
import { overlaps, piecesOf } from '../base/ranges';

/** All of a message's own prose, in parts that are read one at a time. Most messages are one part. */
export function passagesOf(message: string): Prose[] {
  const text = ownText(message);
  const whole = { text, quoted: findQuotations(text) };
  return piecesOf(text, { start: 0, end: text.length }, MOST_CHARACTERS).map((range) => partOf(whole, range));
}

function partOf({ text, quoted }: Prose, { start, end }: Range): Prose {
  return {
    text: text.slice(start, end),
    quoted: quoted
      .filter((range) => overlaps(range, { start, end }))
      .map((range) => ({ start: Math.max(range.start, start) - start, end: Math.min(range.end, end) - start })),
  };
}
