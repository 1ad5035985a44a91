import { isQuoted, type Prose, unquoted } from '../archive/own-prose';
import { LIMITS } from '../base/limits';
import { REDACTED } from '../base/redaction';
import { contentWords } from '../base/terms';
import { oneLine, type Range, sentenceRanges, shorten, trimClause } from '../base/text';
import type { SpanLabel, TaggedSpan } from '../models/tagger/port';
import { withPlainWishes } from './plain-wishes';
import { overlaps } from '../base/ranges';
import { completeSpans, isFragment, joinContinuations } from './span-repair';

/** A span that code has found no reason to reject. */
export interface Candidate extends TaggedSpan {
  quote: string;
  /** The sentence or sentences that it stands in. */
  context: string;
  /** The whole prose if it is short, else the context. */
  message: string;
  /** The clause was too long to keep whole, so it is for the user to complete. */
  isCut?: boolean;
  /** It stands in a long message, most of which is the task at hand. */
  isAmidWork?: boolean;
  /** The user says that they have had to say it before. */
  isRepeated?: boolean;
}

/** Below this, a span is not even worth a suggestion. */
const LEAST_PROBABILITY = 0.4;
const TEACH_NOTHING: readonly SpanLabel[] = ['maybe', 'secret'];
const SHORT_MESSAGE = 240;
/** Leaves room for "User's team" in the place of "we". */
export const LONGEST_QUOTE = LIMITS.factCharacters - 20;

/** An order that the user has had to repeat is a rule, however like a one-off it reads. */
const SAID_BEFORE =
  /\b(?:how many times|(?:told|asked) you (?:\w+ ){0,3}(?:times|twice|before|already)|already (?:told|asked) you|(?:second|third|fourth|fifth|last) time I)\b/i;
const PLAINLY_A_RULE = 0.9;

export function findCandidates(prose: Prose, spans: readonly TaggedSpan[]): Candidate[] {
  const own = unquoted(prose);
  const orders = spans.filter(({ label, topic }) => ['maybe', 'fact'].includes(label) && topic.value === 'rule');
  // Of several orders, nothing says which one was repeated.
  const repeated = orders.length === 1 && SAID_BEFORE.test(own) ? orders[0] : undefined;
  const marked = spans
    .map((span): TaggedSpan => (span === repeated ? { ...span, label: 'fact', probability: PLAINLY_A_RULE } : span))
    .filter(({ label }) => !TEACH_NOTHING.includes(label));
  return joinContinuations(prose.text, withPlainWishes(prose.text, completeSpans(prose.text, marked))).flatMap(
    (span) => {
      const located = span.probability >= LEAST_PROBABILITY ? locate(prose, span) : undefined;
      if (!located || (span.label === 'fact' && isFragment(located.quote, prose.text.slice(0, span.start)))) return [];
      return [
        { ...span, ...located, isAmidWork: own.length > SHORT_MESSAGE, isRepeated: span.start === repeated?.start },
      ];
    },
  );
}

/** Holds to the end of its sentence. */
const SUPPOSITION = /\b(?:(?<!\bI )(?:suppos(?:e|ing)|imagine)|hypothetically|what if|let['’]?s (?:say|assume))\b/i;
/** Holds to the end of the message. */
export const MAKE_BELIEVE = /\b(?:pretend(?:ing)?|role[- ]?play(?:ing)?|in character)\b/i;
const CONDITION = /(?<!\beven )\b(?:if|unless|whether)(?: only)?\s*$/i;

/** The words of a range and their context, unless they are quoted, supposed, secret or a fragment. */
export function locate(
  prose: Prose,
  range: Range,
): Pick<Candidate, 'quote' | 'context' | 'message' | 'isCut'> | undefined {
  const around = sentenceRanges(prose.text).filter((sentence) => overlaps(sentence, range));
  const contextStart = around[0]?.start ?? range.start;
  const before = prose.text.slice(contextStart, range.start);
  const quote = trimClause(prose.text.slice(range.start, range.end));
  const isSupposed =
    SUPPOSITION.test(before) || CONDITION.test(before) || MAKE_BELIEVE.test(prose.text.slice(0, range.start));
  if (isSupposed || isQuoted(prose, range) || quote.includes(REDACTED)) return undefined;
  if (contentWords(quote).length === 0) return undefined;
  const context = oneLine(prose.text.slice(contextStart, around.at(-1)?.end));
  const own = oneLine(unquoted(prose));
  const message = own.length <= SHORT_MESSAGE ? own : shorten(context, SHORT_MESSAGE);
  if (quote.length <= LONGEST_QUOTE) return { quote, context, message };
  return {
    quote: trimClause(quote.slice(0, quote.lastIndexOf(' ', LONGEST_QUOTE) + 1 || LONGEST_QUOTE)),
    context,
    message,
    isCut: true,
  };
}
