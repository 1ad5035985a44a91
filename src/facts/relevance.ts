import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { terms } from '../base/terms';
import type { Fact } from './fact';
import type { Query } from './query';

/** Similarities, above the model's baseline: enough alone, and enough beside a shared word. */
const CLOSE = 0.36;
const RELATED = 0.2;
/** "Which database do we use?" can only be answered from memory, and shares little with "User's team uses Postgres". */
const ASKS_ABOUT_ONESELF =
  /\b(?:what|which|where|who|when)\b[^.?!\n]{0,30}\b(?:(?:do|did|am|are) (?:I|we)|(?:is|are|['’]?s) (?:my|our))\b/i;
const CLOSE_TO_ONESELF = 0.11;

/** Whether a fact bears on the query enough to enter a prompt. `cosine` is NaN for one that has no vector. */
type Floor = (fact: Fact, sharedTerms: readonly string[], cosine?: number) => boolean;

export function relevanceFloor({ text, embedding }: Query): Floor {
  const close = ASKS_ABOUT_ONESELF.test(text) ? CLOSE_TO_ONESELF : CLOSE;
  const asked = new Set(terms(text).filter(isTelling)).size;
  return (fact, sharedTerms, cosine = NaN) => {
    const shared = sharedTerms.filter(isTelling).length;
    // The usual embedding model reads only English, and its opinion on a text in another language is noise.
    if (embedding && !Number.isNaN(cosine) && !fact.gist && !/(?!\p{sc=Latin})\p{L}/u.test(fact.text)) {
      const closeness = (cosine - embedding.baseline) / (1 - embedding.baseline);
      if (closeness >= close) return true;
      if (closeness < RELATED) return shared > 0 && shared >= asked;
    }
    return shared > 0 && (shared * 3 >= asked || shared * 3 >= terms(fact.text).filter(isTelling).length);
  };
}

function isTelling(term: string): boolean {
  return !EVERYDAY_TERMS.ofQuestions.has(term);
}
