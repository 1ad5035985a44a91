import { contentWords, namesIn, negations, opensWithPronoun } from '../base/terms';
import { words } from '../base/text';
import type { TaggedSpan } from '../models/tagger/port';

/** What is left of a clause: the words up to the next punctuation, or up to a word that opens another clause. */
const REST_OF_CLAUSE =
  /^(?: (?!(?:and|but|so|or|because|since|which|if|when|can|could|please|pls|btw|anyway|though|ok(?:ay)?|lol|how|what|why|where|i|we|you)\b)[\p{L}\p{N}](?:[\p{L}\p{N}'’+#_-]|[./:@](?=[\w/]))*)+/iu;
const DANGLES = /\b(?:an?|the|my|our|is|are|of|to|for|with|on|in|at|from|called|named|gets?|uses?|has|have)$|['’]s$/i;
/** A longer rest is likelier to be the next thought of someone who uses no punctuation. */
const MOST_WORDS_ADDED = 2;
const MOST_WORDS_ADDED_TO_A_STUMP = 6;
const SPEAKS_OF_ONESELF = /\b(?:i|i['’]?m|my|me|we|our|us)\b/i;
const STARTS_SENTENCE = /(?:^|[.!?]\s+)$/;
const GOVERNS_WHAT_FOLLOWS = /\b(?:an?|the|to|at|of|for|with|on|in|from|about) $/i;
const LONGEST_JOINED = 200;

/** The tagger is surer of where a fact is than of where it ends, so a fact that stops short runs on to its clause's end. */
export function completeSpans(text: string, spans: readonly TaggedSpan[]): TaggedSpan[] {
  return spans.map((span, index) => {
    if (span.label !== 'fact') return span;
    const clause = text.slice(span.start, span.end);
    if (clause.endsWith(' and')) return { ...span, end: span.end - ' and'.length };
    const after = text.slice(span.end, spans[index + 1]?.start);
    if (/\([^)]*$/.test(clause)) return { ...span, end: span.end + (/^[^()\n]{0,60}\)/.exec(after)?.[0].length ?? 0) };
    const rest = REST_OF_CLAUSE.exec(after)?.[0] ?? '';
    const most = DANGLES.test(clause) ? MOST_WORDS_ADDED_TO_A_STUMP : MOST_WORDS_ADDED;
    return rest.split(' ').length - 1 <= most && contentWords(rest).length > 0
      ? { ...span, end: span.end + rest.length }
      : span;
  });
}

/** "I have a cat, her name is Milo" is one fact, since its second half says nothing alone. So are two halves of one wish. */
export function joinContinuations(text: string, spans: readonly TaggedSpan[]): TaggedSpan[] {
  const joined: TaggedSpan[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && continues(text, last, span)) {
      const end = span.end + Number(text.slice(last.end, span.start).includes('(') && text[span.end] === ')');
      const topic = span.topic.value === 'rule' ? span.topic : last.topic;
      joined[joined.length - 1] = {
        ...last,
        end,
        topic,
        probability: 1 - (1 - last.probability) * (1 - span.probability),
      };
    } else {
      joined.push(span);
    }
  }
  return joined;
}

function continues(text: string, first: TaggedSpan, second: TaggedSpan): boolean {
  const isAdjacent = /^[\s,.;(—–-]{1,4}(?:(?:and|btw),? )?$/.test(text.slice(first.end, second.start));
  if (!isAdjacent || first.label !== second.label || second.end - first.start > LONGEST_JOINED) return false;
  if (first.label === 'fact') {
    const [earlier, later] = [text.slice(first.start, first.end), text.slice(second.start, second.end)];
    // In "our designer is Odalys, very patient", it is not the user who is patient.
    const isAboutAnother =
      ['person', 'pet', 'name'].includes(first.topic.value) && /^(?:my|our) (?!name)/i.test(earlier);
    const hasSubject = /^(?:\p{Lu}|the\b|an?\b)|\b(?:[Ii]|im|my|we|our)\b/u.test(later);
    // "Not A, use B" is one rule. "No A, no B" are two.
    const isAlternative =
      negations(earlier) > 0 && negations(later) === 0 && text.slice(first.end, second.start) === ', ';
    const isOfCode = [first, second].every(({ topic }) => ['rule', 'stack'].includes(topic.value));
    return (
      opensWithPronoun(later) ||
      (isAlternative && isOfCode) ||
      (isAboutAnother && !hasSubject && text[first.end] === ',')
    );
  }
  return first.label.includes(':') && first.boundTo.value === second.boundTo.value;
}

/** Whether a clause cannot stand alone: it ends in mid-air, or is the tail or the lead-in of the fact beside it. */
export function isFragment(clause: string, before = ''): boolean {
  const hasOwner = SPEAKS_OF_ONESELF.test(clause) || namesIn(clause).length > 0;
  const lead = before.slice(-40);
  const isInsideClause = GOVERNS_WHAT_FOLLOWS.test(lead) || (words(clause).length < 3 && !STARTS_SENTENCE.test(lead));
  const leansOnNeighbour = /^(?:(?:have|has|had|been|that|which|it)\b|(?:for|as|by|in|to) \S+(?: \S+)?$)/i.test(clause);
  return (
    words(clause).length < 2 ||
    /\b(?:an?|the|my|our|is|are|called|named|of)$/.test(clause) ||
    (leansOnNeighbour && !hasOwner) ||
    (isInsideClause && !SPEAKS_OF_ONESELF.test(clause))
  );
}
