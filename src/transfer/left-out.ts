import { LIMITS } from '../base/limits';
import { redact } from '../base/redaction';
import { count, oneLine, shorten } from '../base/text';

export interface LeftOut {
  line: number;
  /** Where it stands, in a file whose lines say nothing. `line` then only gives the order. */
  place?: string;
  /** Empty where it must not be shown. */
  text: string;
  reason: string;
}

export const TOO_LONG = `it has more than ${count(LIMITS.statementCharacters, 'character')}`;
export const HOLDS_A_SECRET = 'it seems to hold a secret';
const MOST_LISTED = 200;

/** A line of the report for each, in the order of the file. */
export async function describeLeftOut(all: readonly LeftOut[], most = MOST_LISTED): Promise<string[]> {
  const listed = all.toSorted((a, b) => a.line - b.line).slice(0, most);
  const lines = await Promise.all(
    listed.map(async ({ line, place = `line ${line}`, text, reason }) => {
      const start = shorten(oneLine((await redact(text.slice(0, 500))).text), 60);
      return `Left out ${place}, since ${reason}${start ? `: “${start}”` : '.'}`;
    }),
  );
  return all.length > most ? [...lines, `And ${(all.length - most).toLocaleString('en')} more left out.`] : lines;
}
