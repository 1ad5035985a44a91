import { tellsOfChange, tellsOfMistake } from '../base/change';
import { terms } from '../base/terms';
import { type Parts, partsOf } from './parts';

/** Cosines: below which two texts have nothing to do with each other, and from which they are about one thing. */
export const RELATED = 0.17;
/** If they also share a word. */
const ALIKE = 0.3;
const VERY_ALIKE = 0.5;

/**
 * Whether a later text gives another value for what an earlier one said. It either tells of a change to the same thing,
 * or is the same statement but for a name or a number. In doubt it does not, and both are shown with their dates.
 * `isStrict` is for when the tagger will be asked about the rest.
 */
export function supersedes(
  later: string,
  earlier: string,
  question: string,
  { likeness, isStrict }: { likeness?: number; isStrict?: boolean } = {},
): boolean {
  const [now, then] = [partsOf(later), partsOf(earlier)];
  const shared = [...then.all].filter((term) => now.all.has(term));
  const [newWords, oldWords] = [onlyIn(now.words, then), onlyIn(then.words, now)];
  const differInValue = onlyIn(now.values, then).length > 0 && onlyIn(then.values, now).length > 0;
  if (differInValue && shared.length >= 2 && Math.min(newWords.length, oldWords.length) === 0) return true;
  if (!isNews(later) || !isStatement(later)) return false;

  // "Auth runs on port 4180 now" says nothing about billing, if that is what is asked for.
  const asked = new Set(terms(question));
  const isParallel = shared.length >= oldWords.length * 2 && newWords.length > 0;
  if (isParallel && oldWords.some((term) => asked.has(term))) return false;
  if (likeness === undefined) return !isStrict && shared.length >= 2 && differInValue;
  return likeness >= VERY_ALIKE || (!isStrict && likeness >= ALIKE && shared.length > 0);
}

/** The tagger reads only English, and learned to compare statements of about a sentence. */
const ENGLISH = /\b(?:the|a|is|are|be|to|we|our|it|of|for|on|in|with|at|and|so)\b/i;
const LONGEST_STATEMENT = 160;

/** Whether it is worth the tagger's time: two statements that are alike, or of which the later brings a value or news. */
export function maySupersede(later: string, earlier: string, likeness = 0): boolean {
  const isReadable = (text: string): boolean => text.length <= LONGEST_STATEMENT && isStatement(text);
  if (!isReadable(later) || !isReadable(earlier) || !ENGLISH.test(`${later} ${earlier}`)) return false;
  return likeness >= ALIKE || isNews(later) || onlyIn(partsOf(later).values, partsOf(earlier)).length > 0;
}

function isNews(text: string): boolean {
  return tellsOfChange(text) || tellsOfMistake(text);
}

/** It takes three terms to name a thing and its value. "Commit now" has not as many. */
function isStatement(text: string): boolean {
  return !/\?\W*$/.test(text) && new Set(terms(text)).size >= 3;
}

function onlyIn(some: ReadonlySet<string>, { all }: Parts): string[] {
  return [...some].filter((term) => !all.has(term));
}
