import { sentences, trimClause, words } from '../base/text';

/** Where one order ends and the next begins. A comma alone does not tell, since it also joins the items of a list. */
const JOINT = /(?:,? (?:and then|and also|and|but|then|so|also)|[,;:]| [-–—]) |(?<=\w)\.\.+(?=\w)/gi;
/** What opens a clause and says nothing. */
const OPENER =
  /^(?:(?:[-*•>]|\(?\d{1,2}[.)]|ok(?:ay)?|y(?:es|eah?|ep)|great|good|cool|perfect|thanks|oh|ah|hm+|well|now|also|and|but|so|then|please|again|no(?=,))(?:[\s,.!:;-]+|$))+/i;
const FEWEST_WORDS = 3;
const MOST_WORDS = 40;

/** The parts of a text that may each be an instruction: its sentences, and the clauses of those that have several. */
export function clausesOf(text: string): string[] {
  const all = sentences(text).flatMap((sentence) => [sentence, ...partsOf(sentence)]);
  return [...new Set(all.map((one) => trimClause(one.replace(OPENER, ''))))].filter((clause) => {
    const { length } = words(clause);
    return length >= FEWEST_WORDS && length <= MOST_WORDS;
  });
}

/** A piece too short to stand alone stays with the one before it. */
function partsOf(sentence: string): string[] {
  const joints = [...sentence.matchAll(JOINT)];
  const parts: string[] = [];
  let start = 0;
  joints.forEach(({ index, 0: joint }, at) => {
    const next = sentence.slice(index + joint.length, joints[at + 1]?.index);
    if (words(sentence.slice(start, index)).length < FEWEST_WORDS || words(next).length < FEWEST_WORDS) return;
    parts.push(sentence.slice(start, index));
    start = index + joint.length;
  });
  return [...parts, sentence.slice(start)];
}
