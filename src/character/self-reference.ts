import { oneLine, sentences } from '../base/text';
import { type Coherence, REASON, SCORED_CHARACTERS, type Utterance } from './coherence';
import { claimOf, isAboutAssistant, isGeneral, proseOf, sharedCount, topicTerms, withoutName } from './wording';

export type Expression = 'natural' | 'explicit';
export const SELF_REFERENCE_TYPES = ['mechanical', 'contextual', 'integrated'] as const;

export interface SelfReference {
  /** The start of the sentence in which the assistant speaks of itself. */
  snippet: string;
  type: (typeof SELF_REFERENCE_TYPES)[number];
}

/** Five of them are read before every chat. */
const SNIPPET_CHARACTERS = 90;
const FEWEST_SHARED_WORDS = 6;
const FIRST_PERSON = /\b(?:I|[Mm]y|me)\b/;
/** A view of one's own. "I'm sorry" and "I'd be happy to" are manners. */
const PERSPECTIVE =
  /\b(?:I(?:['’]d| would)(?! (?:be|like|love|need)\b)|I (?:\w+ly |always |often |also )?(?:think|believe|recommend|suggest|prefer|notice|find|suspect|favou?r|lean|tend|value|care|aim|try|start|focus|disagree|agree)|[Mm]y (?:view|advice|take|pick|guess|opinion|approach|preference|recommendation|understanding|experience|role|job|aim|goal))\b/;

/** In `explicit` only the name counts. In `natural` a first-person view does, and the name only where it was asked for. */
export function findSelfReference(
  { text, question }: Utterance,
  { parts }: Coherence,
  name: string,
  expression: Expression,
): SelfReference | undefined {
  // What stands in quotation marks is someone else's "I".
  const prose = proseOf(text.slice(0, SCORED_CHARACTERS));
  const all = sentences(prose);
  const own = (sentence: string): string => sentence.replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, '');
  const claimsIn = (passage: string): number => own(passage).match(claimOf(name))?.length ?? 0;
  const named = all.findIndex((sentence) => claimsIn(sentence) > 0);
  const viewed = expression === 'natural' ? all.find((sentence) => PERSPECTIVE.test(own(sentence))) : undefined;
  // "I'm Sunwell." goes on in the next sentence.
  const isBare = named >= 0 && topicTerms(withoutName(all[named] ?? '', name)).size === 0;
  const sentence = named >= 0 ? all.slice(named, named + (isBare ? 2 : 1)).join(' ') : viewed;
  if (sentence === undefined) return undefined;

  const rest = withoutName(sentence, name);
  const said = topicTerms(rest);
  const isAsked = question === undefined || isAboutAssistant(question.slice(0, SCORED_CHARACTERS), name);
  const speaksForItself = FIRST_PERSON.test(rest) || (isAsked && FIRST_PERSON.test(sentence));
  const isGluedOn = !speaksForItself || said.size < 2 || claimsIn(prose) > 2;
  const isOutOfPlace = named >= 0 && expression === 'natural' && !isAsked;
  const isHollow = Math.min(parts.relevance, parts.substance, parts.variety) < 0.5;
  const snippet = snippetOf(sentence);
  if (isGluedOn || isOutOfPlace || isHollow) return { snippet, type: 'mechanical' };

  const isOnTopic = sharedCount(said, topicTerms(question?.slice(0, SCORED_CHARACTERS) ?? '')) > 0;
  const takesAView = PERSPECTIVE.test(rest) || rest.search(REASON) >= 0;
  return { snippet, type: isOnTopic && takesAView ? 'integrated' : 'contextual' };
}

function snippetOf(sentence: string): string {
  const line = oneLine(sentence.replace(/^(?:[-*+#]+|\d+[.)])\s+|\*\*/g, ''));
  if (line.length <= SNIPPET_CHARACTERS) return line;
  return `${line.slice(0, SNIPPET_CHARACTERS).replace(/[,;:]?\s+\S*$/, '')}…`;
}

/**
 * As much of a snippet as may go to other projects: up to its first word that is not on a fixed list of general ones.
 * A list of what is allowed, since what must stay can come from an attachment, of which nothing is known any more.
 */
export function shareablePart(snippet: string, name: string): string | undefined {
  const all = snippet.split(' ');
  const end = all.findIndex((word, index) => {
    const bare = withoutName(word, name);
    const isAboutUser =
      /^(?:you|your|we|our)\b/i.test(word) &&
      !/^(?:help|tell|show|warn|with) you\W*$/.test(`${all[index - 1]} ${word}`);
    return isAboutUser || !/^(?:\p{L}[\p{Ll}'’]*)?[,.!…]?$/u.test(bare) || !isGeneral(bare);
  });
  const kept =
    end < 0
      ? snippet
      : `${all
          .slice(0, end)
          .join(' ')
          .replace(/[,.!]$/, '')}…`;
  return kept.split(' ').length >= FEWEST_SHARED_WORDS && topicTerms(withoutName(kept, name)).size >= 2
    ? kept
    : undefined;
}
