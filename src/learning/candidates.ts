import { LIMITS } from '../base/limits';
import { REDACTED } from '../base/redaction';
import { contentWords } from '../base/terms';
import { oneLine, type Range, sentenceRanges, words } from '../base/text';
import type { TaggedSpan } from '../models/tagger/port';
import { isQuoted, type Prose } from './own-prose';

/** A span that code has found no reason to reject. */
export interface Candidate extends TaggedSpan {
  quote: string;
  /** The sentence or sentences that it stands in. */
  context: string;
}

/** Below this, a span is not even worth a suggestion. */
export const LEAST_PROBABILITY = 0.5;

export function findCandidates(prose: Prose, spans: readonly TaggedSpan[]): Candidate[] {
  return spans.flatMap((span) => {
    const located = span.probability >= LEAST_PROBABILITY ? locate(prose, span) : undefined;
    return located ? [{ ...span, ...located }] : [];
  });
}

const SUPPOSITION =
  /\b(?:suppos(?:e|ing)|imagine|pretend(?:ing)?|hypothetically|what if|let['’]?s (?:say|assume)|role-?play(?:ing)?|in character)\b/i;
const CONDITION = /(?<!\beven )\b(?:if|unless|whether)(?: only)?\s*$/i;

/** The words of a range and their context, unless they are quoted, supposed, secret, a fragment or too long. */
export function locate(prose: Prose, range: Range): Pick<Candidate, 'quote' | 'context'> | undefined {
  const around = sentenceRanges(prose.text).filter(({ start, end }) => start < range.end && range.start < end);
  const contextStart = around[0]?.start ?? range.start;
  const before = prose.text.slice(contextStart, range.start);
  const quote = trimClause(prose.text.slice(range.start, range.end));
  const isSupposed = SUPPOSITION.test(before.replace(/\bI (?:suppose|imagine)\b/gi, '')) || CONDITION.test(before);
  if (isSupposed || isQuoted(prose, range) || quote.includes(REDACTED)) return undefined;
  if (contentWords(quote).length === 0 || words(quote).length < 2 || quote.length > LIMITS.factCharacters - 20)
    return undefined;
  return { quote, context: oneLine(prose.text.slice(contextStart, around.at(-1)?.end)) };
}

export function trimClause(text: string): string {
  return oneLine(text).replace(/^[\s,;:—–，、-]+|[\s,;:.!—–，。、！-]+$/gu, '');
}
