// To the tagger, "I'm Dana and …" beside an order looks like the setting of a task or a game, and a greeting or a wish is
// order enough. So a message that holds nothing but greetings, statements about oneself and wishes is read clause by clause.
import type { Range } from '../base/text';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { CLEAR } from './certainty';
import { stylesAskedFor, withPlainWishes } from './plain-wishes';
import { overlaps } from './ranges';

export const PLEASANTRY =
  /^(?:(?:hi(?:ya)?|hello|hey|heya|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening)|there|again|all|sunwell|(?:nice|good|pleased) to meet you|thanks|thank you|cheers|oh|ok(?:ay)?|so|also|and|but|btw|by the way|fyi)\b(?:[\s,\p{Extended_Pictographic}\p{Emoji_Modifier}]|\ufe0f|[:;]-?[)D])*)+/iu;
const ABOUT_ONESELF = /^(?:I|im|my|we|our|call me|this is|name['’]s)\b|^\p{L}+ here$/iu;
const GIVES_NAME = /^(?:[Ii](?:['’]?m| am)|[Mm]y name(?: is|['’]s)|[Cc]all me) \p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?$/u;
/** A remark about oneself or a thing not to do. An order, such as "be my dungeon master", may make it all a game. */
const SETS_NO_SCENE = /^(?:(?:I|im|my|we|our)\b(?!.*\byou\b)|(?:please )?(?:no|don['’]?t|never|stop)\b)/i;
const OPENER = String.raw`(?:I|im|my|we|our|please|pls|keep|be|no|don['’]?t|always|never)\b`;
const JOINT = new RegExp(
  String.raw`[.!?;…]+(?:\s+|$)|\n|\s[-–—]\s|(?:,? (?:and|but|&)|,) (?=${OPENER})|,(?= (?:thanks|thank you|cheers)\b)| (?<!\b(?:please|pls|you|just|always|to|I|we) )(?=(?:please|pls) \w|keep (?:it|answers|replies|your)\b)`,
  'gi',
);
/** Short of the certainty at which the model is not shown the context. */
const SURE = 0.85;
const BEYOND_DOUBT = 0.97;
/** A longer message has more in it than an introduction. */
const LONGEST = 600;

/** The spans of an introduction, or `found` for any other text. */
export async function withIntroduction(tagger: Tagger, text: string, found: TaggedSpan[]): Promise<TaggedSpan[]> {
  const clauses = text.length <= LONGEST ? clausesOf(text) : [];
  const wordsOf = ({ start, end }: Range): string => text.slice(start, end);
  const statements = clauses.filter((clause) => ABOUT_ONESELF.test(wordsOf(clause)));
  const isRead = (clause: Range): boolean =>
    found.some(({ start, end, probability }) => start <= clause.start && clause.end <= end && probability >= SURE);
  const isAlone = clauses.length === 1 && !PLEASANTRY.test(text);
  if (statements.length === 0 || isAlone || clauses.every(isRead)) return found;

  // Someone who says hello and gives their name is introducing themselves, whatever they go on to ask.
  const isNamed = PLEASANTRY.test(text) && statements.some((clause) => GIVES_NAME.test(wordsOf(clause)));
  const spans: TaggedSpan[] = [];
  // The others first: one of them is what shows most messages to be no introduction.
  for (const clause of [...clauses.filter((other) => !statements.includes(other)), ...statements]) {
    const words = wordsOf(clause);
    const inContext = found.filter((span) => overlaps(span, clause));
    const alone = withPlainWishes(words, (await tagger.tag(words)).spans).map((span) => ({
      ...span,
      start: span.start + clause.start,
      end: span.end + clause.start,
    }));
    const isQuestion = text[clause.end] === '?';
    if (statements.includes(clause) && !isQuestion && areFacts(words, clause, alone)) {
      spans.push(...(isRead(clause) ? inContext : alone.map((fact) => ({ ...fact, probability: SURE }))));
    } else if (alone.length > 0 && alone.every((span) => namesItsStyle(words, span))) {
      spans.push(...(isRead(clause) ? inContext : alone));
    } else if (isNamed && (isQuestion || SETS_NO_SCENE.test(words))) {
      spans.push(...inContext.filter(({ start }) => start >= clause.start));
    } else {
      return found;
    }
  }
  const inOrder = [...new Set(spans)].sort((a, b) => a.start - b.start);
  return inOrder.filter((span, index) => span.start >= (inOrder[index - 1]?.end ?? 0));
}

function clausesOf(text: string): Range[] {
  const joints = [...text.matchAll(JOINT)];
  return [0, ...joints.map(({ index, 0: joint }) => index + joint.length)].flatMap((start, index) => {
    const clause = text.slice(start, joints[index]?.index).trimEnd();
    const said = clause.trimStart().replace(PLEASANTRY, '');
    return /\p{L}/u.test(said) ? [{ start: start + clause.length - said.length, end: start + clause.length }] : [];
  });
}

/** The tagger doubts a name that is also a word, or that it has not met. */
function areFacts(words: string, { start }: Range, spans: readonly TaggedSpan[]): boolean {
  const isSure = ({ probability, topic }: TaggedSpan): boolean =>
    probability >= CLEAR || (topic.value === 'name' && GIVES_NAME.test(words));
  return spans[0]?.start === start && spans.every((span) => span.label === 'fact' && isSure(span));
}

/** "Talk like a pirate" is taken for a casual tone, and is no plain wish. */
function namesItsStyle(clause: string, { label, probability }: TaggedSpan): boolean {
  if (label === 'language') return probability >= CLEAR;
  return stylesAskedFor(clause).includes(label) || (/:|^wish$/.test(label) && probability >= BEYOND_DOUBT);
}
