import { negations, terms } from '../base/terms';
import { capitalise, words } from '../base/text';
import type { Saying } from './sayings';

const POINTS_ELSEWHERE = /\b(?:it|this|that|these|those|them|there|here|both|now|again|too|as well|the same)\b/i;
/** A remark, a question, or half a sentence. */
const IS_NO_ORDER =
  /^(?:I|i|you|why|did|can|could|is|are|before|after|when|once|if|because|not|in|for|with|to|@\S+)\b|\?$/i;
const HOLDS_FOR_GOOD = /\b(?:always|never|every|each|any|whenever)\b/i;

/**
 * How well each saying would serve as the rule: one that says what the others say and no more, and needs nothing around it.
 */
export function fitnessAmong(sayings: readonly Saying[]): (saying: Saying) => number {
  const chatsWith = new Map<number, Set<string>>();
  for (const { clause, chat } of sayings)
    for (const term of clause.terms) chatsWith.set(term, (chatsWith.get(term) ?? new Set<string>()).add(chat));
  return ({ text, clause, nearness }) => {
    const particular = clause.terms.filter((term) => chatsWith.get(term)?.size === 1).length;
    return (
      8 * nearness +
      0.4 * Math.min(clause.alone, 4) +
      0.3 * Math.min(clause.terms.length - particular, 5) -
      0.25 * particular -
      0.1 * Math.max(0, words(text).length - 14) -
      Number(POINTS_ELSEWHERE.test(text)) -
      1.5 * Number(IS_NO_ORDER.test(text)) +
      0.5 * Number(HOLDS_FOR_GOOD.test(text))
    );
  };
}

/** An embedding hardly tells "commit to main" from "don't commit to main". */
export function isOpposite(one: string, other: string): boolean {
  if (negations(one) > 0 === negations(other) > 0) return false;
  const [denied, affirmed] = negations(one) > 0 ? [one, other] : [other, one];
  const said = new Set(terms(affirmed));
  const banned = terms(denied.replace(/^.*?(?:\b(?:not|no|never|without|dont)|n['’]t)\b/i, ''));
  return banned.length > 0 && banned.filter((term) => said.has(term)).length >= 0.75 * banned.length;
}

/** The user's words, with a capital unless they open with a name of code. */
export function asRule(text: string): string {
  return /^[a-z'’]+\s/.test(text) ? capitalise(text) : text;
}
