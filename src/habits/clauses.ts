import { isQuoted, type Prose } from '../archive/own-prose';
import { REDACTED } from '../base/redaction';
import { oneLine, type Range, sentenceRanges, words } from '../base/text';

export interface Clause extends Range {
  text: string;
  /** The sentence that it is, or is a part of. */
  sentence: string;
}

/** Where one order ends and the next may begin. */
const JOINT = /(?:,? (?:and then|and also|and|but|then|so|also)|[,;:]| [-–—]) /gi;
/** What opens a clause and says nothing. */
const OPENER =
  /^\s*(?:(?:[-*•>]|\(?\d{1,2}[.)]|ok(?:ay)?|y(?:es|eah?|ep)|great|cool|perfect|thanks|oh|ah|hm+|now|also|and|but|so|then|please|(?:again|good|no|well)(?=,))(?:[\s,.!:;]+|$))*/i;
const CLOSER = /[\s,;:.!—–-]/;
const FEWEST_WORDS = 3;
const MOST_WORDS = 40;

/** What may be an instruction in a message: each sentence, and each part of one that has several. So they overlap. */
export function clausesOf(prose: Prose): Clause[] {
  const { text } = prose;
  const clauses = new Map<string, Clause>();
  for (const whole of sentenceRanges(text)) {
    const sentence = oneLine(text.slice(whole.start, whole.end));
    for (const range of [whole, ...partsOf(text, whole)].map((one) => trimmed(text, one))) {
      const own = oneLine(text.slice(range.start, range.end));
      const { length } = words(own);
      if (length < FEWEST_WORDS || length > MOST_WORDS || own.includes(REDACTED) || isQuoted(prose, range)) continue;
      const isCutInCode = own.split('`').length % 2 === 0;
      if (!isCutInCode && !clauses.has(own)) clauses.set(own, { ...range, text: own, sentence });
    }
  }
  return [...clauses.values()];
}

/** A piece too short to stand alone stays with the one before it, which keeps the items of a list together. */
function partsOf(text: string, whole: Range): Range[] {
  const sentence = text.slice(whole.start, whole.end);
  const joints = [...sentence.matchAll(JOINT)];
  const parts: Range[] = [];
  let start = 0;
  joints.forEach(({ index, 0: joint }, at) => {
    const [before, next] = [sentence.slice(start, index), sentence.slice(index + joint.length, joints[at + 1]?.index)];
    const isInBrackets = before.lastIndexOf('(') > before.lastIndexOf(')');
    if (isInBrackets || words(before).length < FEWEST_WORDS || words(next).length < FEWEST_WORDS) return;
    parts.push({ start: whole.start + start, end: whole.start + index });
    start = index + joint.length;
  });
  return [...parts, { start: whole.start + start, end: whole.end }];
}

function trimmed(text: string, range: Range): Range {
  const start = range.start + (OPENER.exec(text.slice(range.start, range.end))?.[0].length ?? 0);
  let { end } = range;
  while (end > start && CLOSER.test(text.charAt(end - 1))) end--;
  return { start, end };
}
