import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { namesIn, terms } from '../base/terms';
import { tellsOfChange } from './cues';

/** Cosines: at which two texts are about one thing if they also share a word, and if they share none. */
export const ALIKE = 0.3;
const VERY_ALIKE = 0.55;

/**
 * Whether a later text gives another value for what an earlier one said. It either tells of a change to the same thing,
 * or is the same statement but for a name or a number. In doubt it does not, and both are shown with their dates.
 */
export function supersedes(later: string, earlier: string, question: string, cosine?: number): boolean {
  const [now, then] = [partsOf(later), partsOf(earlier)];
  const shared = [...then.all].filter((term) => now.all.has(term));
  const onlyIn = (some: Set<string>, { all }: Parts): string[] => [...some].filter((term) => !all.has(term));
  const [newValues, oldValues] = [onlyIn(now.values, then), onlyIn(then.values, now)];
  const [newWords, oldWords] = [onlyIn(now.words, then), onlyIn(then.words, now)];
  const differInValue = newValues.length > 0 && oldValues.length > 0;
  if (differInValue && shared.length >= 2 && Math.min(newWords.length, oldWords.length) === 0) return true;
  if (!tellsOfChange(later) || /\?\W*$/.test(later)) return false;

  // "Auth runs on port 4180 now" says nothing about billing, if that is what is asked for.
  const asked = new Set(terms(question));
  const isParallel = shared.length >= oldWords.length * 2 && newWords.length > 0;
  if (isParallel && oldWords.some((term) => asked.has(term))) return false;
  if (cosine === undefined) return shared.length >= 2 && differInValue;
  return cosine >= VERY_ALIKE || (cosine >= ALIKE && shared.length > 0);
}

type Parts = Record<'all' | 'values' | 'words', Set<string>>;

/** A path, a host or a hyphenated name. */
const IDENTIFIER = /(?<![\w./-])\w+(?:[_./-]\w+)+/g;

/** The telling terms of a text: those of its names and numbers, and the others. */
export function partsOf(text: string): Parts {
  const all = new Set(terms(text).filter((term) => !EVERYDAY_TERMS.ofQuestions.has(term)));
  const values = new Set(terms([...namesIn(text), ...(text.match(IDENTIFIER) ?? [])].join(' ')));
  return { all, values, words: new Set([...all].filter((term) => !values.has(term))) };
}
