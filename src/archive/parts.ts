import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { namesIn, terms } from '../base/terms';

export type Parts = Record<'all' | 'values' | 'words', Set<string>>;

/** A path, a host or a hyphenated name. */
const IDENTIFIER = /(?<![\w./-])\w+(?:[_./-]\w+)+/g;

/** The telling terms of a text: those of its names and numbers, and the others. */
export function partsOf(text: string): Parts {
  const all = new Set(terms(text).filter((term) => !EVERYDAY_TERMS.ofQuestions.has(term)));
  const values = new Set(terms([...namesIn(text), ...(text.match(IDENTIFIER) ?? [])].join(' ')));
  return { all, values, words: new Set([...all].filter((term) => !values.has(term))) };
}
