// What two statements' own words show of whether both can be true. The tagger's comparison leans on tone and topic, and
// takes any two rules for one, so it decides only what the words leave open.
import type { Alignment, Gap, Word } from './alignment';

export type WordVerdict =
  /** The later says the same. */
  | 'same'
  /** It has the earlier's names and most of its words, and no detail of its own. */
  | 'reworded'
  /** One subject, one attribute, another value. */
  | 'replaces'
  /** The same, but the attribute may have several values. */
  | 'rivals'
  /** Another subject, purpose or occasion. */
  | 'apart'
  | 'open';

/** What one may do to many things at once. */
const ACCUMULATES =
  /^(?:support|like|love|enjoi|hate|speak|know|own|plai|allerg|depend|accept|includ|maintain|review)$/;
/** After one of these comes the value of an attribute. */
const LINKS = /\b(?:is|are|called|named|runs? (?:on|in|at))\b/;
const UNIT = /^(?:ms|second|minut|hour|dai|week|month|year|[kmgt]b)$/;
const QUALIFIES = /^(?:and|or|but|except|unless|onli|if|when|becaus|until|befor|without|also)$/;

/** `isChange`: the message says that something has changed, or was wrong. */
export function judgeByWords(alignment: Alignment, isChange: boolean): WordVerdict {
  const { shared, dropped, added, gaps, denies, keepsOrder } = alignment;
  const isFlipped = denies.earlier !== denies.later;
  if (hasOtherSpeaker(alignment)) return 'apart';
  if (shared.length > 0 && dropped.length + added.length === 0) return judgeSameWords(alignment, isFlipped, isChange);
  const [gap, another] = gaps;
  const isOneSlot = gap && !another && gap.earlier.length === dropped.length && gap.later.length === added.length;
  if (isOneSlot && shared.length > 0 && keepsOrder && !isFlipped && isParallel(gap))
    return judgeSlot(gap, denies.later, isChange);
  if (isOneSlot && hasOtherSubject(gap) && keepsOrder && shared.length > 0) return 'apart';
  if (!isFlipped && !isChange && isReworded(alignment)) return 'reworded';
  if (gaps.some(hasOtherSubject) || gaps.some(hasOtherOccasion) || hasOtherModifier(alignment)) return 'apart';
  return judgeFreely(alignment, isFlipped, isChange);
}

function judgeSameWords({ earlier, later, keepsOrder }: Alignment, isFlipped: boolean, isChange: boolean): WordVerdict {
  if (isFlipped) return 'replaces';
  if (keepsOrder) return hasOtherRoles(earlier, later) ? 'open' : 'same';
  // "A over B" and "B over A": the words around the values stay, and the values change places.
  const leads = (words: readonly Word[]): string => words.map(({ lead }) => lead).join();
  if (leads(earlier) !== leads(later)) return hasOtherRoles(earlier, later) ? 'open' : 'reworded';
  return isChange || earlier.some(({ stem }) => stem === 'over') ? 'replaces' : 'rivals';
}

/** "Copy from S3" and "copy to S3". */
function hasOtherRoles(earlier: readonly Word[], later: readonly Word[]): boolean {
  const comesFrom = ({ lead }: Word): boolean => /\bfrom\b/.test(lead);
  return earlier.some((word) =>
    later.some((other) => other.stem === word.stem && comesFrom(other) !== comesFrom(word)),
  );
}

/** Both have the same frame around one place. What stands there is the subject, a purpose or a value. */
function judgeSlot(gap: Gap, isDenied: boolean, isChange: boolean): WordVerdict {
  const { earlier, later, before, after } = gap;
  const [{ lead }, next] = [later[0] as Word, after[0]];
  if (hasOtherSubject(gap)) {
    // "Sam is the lead" names who holds a post.
    const isPost = lead === '' && after.slice(0, 2).some((word) => /\b(?:the|our|my)$/.test(word.lead));
    if (!isPost || after.some(({ isValue }) => isValue)) return 'apart';
    return isChange ? 'replaces' : 'rivals';
  }
  const isInSubject = !LINKS.test(lead) && opensAsSubject(before[0]) && before.slice(1).every((word) => !word.lead);
  if (isInSubject && next && LINKS.test(next.lead)) return 'apart';
  const accumulates = before.some(({ stem }) => ACCUMULATES.test(stem));
  if ([earlier, later].every(([first]) => first && isNumber(first)))
    return accumulates && !isChange ? 'rivals' : 'replaces';
  if (isDenied || hasOtherOccasion(gap) || before.some((word) => word.isValue && /\buses?\b/.test(word.lead)))
    return 'apart';
  if (accumulates) return isChange ? 'rivals' : 'apart';
  const isChoice = /\buses?\b/.test(lead) && /^(?:for|as|to)\b/.test(next?.lead ?? '');
  if (isChoice) return 'replaces';
  const areValues = earlier.some(({ isValue }) => isValue) && later.some(({ isValue }) => isValue);
  // "Backend tests" and "browser tests".
  if (next && !next.lead && !areValues) return 'apart';
  if (isChange) return 'replaces';
  const isAttribute = opensAsSubject(before[0]) && [...before, ...later].some((word) => LINKS.test(word.lead));
  if (areValues) return isAttribute ? 'replaces' : before.length > 0 && opensAsSubject(before[0]) ? 'rivals' : 'open';
  return isAttribute ? 'rivals' : 'open';
}

/** Worded differently, so the later must take up most of what the earlier is about, and give it another value. */
function judgeFreely(alignment: Alignment, isFlipped: boolean, isChange: boolean): WordVerdict {
  const { earlier, shared, dropped, added, denies } = alignment;
  const topic = earlier.filter(({ isValue }) => !isValue);
  const taken = shared.filter(({ isValue }) => !isValue).length;
  if (isFlipped || denies.earlier || taken === 0 || taken * 2 < topic.length) return 'open';
  const hasOther = (isKind: (word: Word) => boolean): boolean => dropped.some(isKind) && added.some(isKind);
  if (!hasOther(({ isValue }) => isValue) || shared.some(({ stem }) => ACCUMULATES.test(stem) && stem !== 'own'))
    return 'open';
  // What else it brings may be another attribute of the same thing.
  const isWhole = added.filter(({ isValue }) => !isValue).length <= 1;
  const isSameKind = dropped.some(isNumber) === added.some(isNumber);
  if (!isSameKind) return 'open';
  if (isWhole && taken >= 2 && isChange) return 'replaces';
  return isChange || ((isWhole || dropped.some(isNumber)) && taken === topic.length && taken >= 2) ? 'rivals' : 'open';
}

function isReworded(alignment: Alignment): boolean {
  const { earlier, later, shared, dropped, added, gaps, keepsOrder } = alignment;
  if ([...dropped, ...added].some(({ isValue }) => isValue) || added.some(({ stem }) => QUALIFIES.test(stem)))
    return false;
  const sharesValue = shared.some(({ isValue }) => isValue);
  if (shared.length < Math.min(2, earlier.length) || shared.length + Number(sharesValue) <= dropped.length)
    return false;
  if (gaps.some(hasOtherOccasion) || hasOtherModifier(alignment) || hasOtherNoun(alignment)) return false;
  // Another ending says something else of the same thing, and one word for another may as well be its opposite.
  const isSubstitution = (gap: Gap): boolean =>
    gap.after.length === 0 || (!sharesValue && gap.earlier.length === 1 && gap.later.length === 1);
  if (keepsOrder && gaps.some(isSubstitution)) return false;
  // Words that a sentence gains by being turned round stand inside it. A new detail comes last, or after a preposition.
  const isDetail = (word: Word): boolean => word === later.at(-1) || /\b(?:in|on|at|for)\b/.test(word.lead);
  const isRecast =
    !keepsOrder || shared.some(({ stem, lead }) => later.find((word) => word.stem === stem)?.lead !== lead);
  const gain = added.length - dropped.length;
  return (
    gain <= 0 || (isRecast && gain <= (shared.length >= 3 ? 2 : 1) && added.filter(isDetail).length <= dropped.length)
  );
}

/** Each side is one thing, and both are introduced alike, so one stands for the other. */
function isParallel({ earlier, later }: Gap): boolean {
  const tail = ([word]: readonly Word[]): string =>
    (word?.lead ?? '')
      .replace(/\b(?:an?|the|my|our|now|actually|just|always|all)\b/g, '')
      .trim()
      .split(' ')
      .at(-1) ?? '';
  const isOneThing = (words: readonly Word[]): boolean =>
    words.slice(1).every((word) => !word.lead && (UNIT.test(word.stem) || word.isValue === words[0]?.isValue));
  return tail(earlier) === tail(later) && isOneThing(earlier) && isOneThing(later);
}

function isNumber({ stem }: Word): boolean {
  return /\d/.test(stem);
}

function opensAsSubject(word: Word | undefined): boolean {
  return word !== undefined && /^(?:in|on|for)? ?(?:the|my|our|an?|all|every)?$/.test(word.lead);
}

function hasOtherSubject({ earlier, later, before }: Gap): boolean {
  return before.length === 0 && opensAsSubject(earlier[0]) && opensAsSubject(later[0]);
}

/** "I live in Oslo" and "my sister lives in Bergen". */
function hasOtherSpeaker({ earlier, later, shared }: Alignment): boolean {
  const isOwn = ([first]: readonly Word[]): boolean => /^i\b/.test(first?.lead ?? '') && shared.includes(first as Word);
  const isOthers = ([first]: readonly Word[]): boolean =>
    first?.lead === 'my' && !shared.some(({ stem }) => stem === first.stem);
  const ownLater = /^i\b/.test(later[0]?.lead ?? '') && shared.some(({ stem }) => stem === later[0]?.stem);
  return (isOwn(earlier) && isOthers(later)) || (ownLater && isOthers(earlier));
}

/** "For reports" and "for backups", "in staging" and "in production". */
function hasOtherOccasion({ earlier, later }: Gap): boolean {
  const occasion = (words: readonly Word[]): Word | undefined =>
    words.find(({ lead, isValue }) => !isValue && /^(?:for|in)(?: (?:the|an?|my|our))?$/.test(lead));
  const [first, second] = [occasion(earlier), occasion(later)];
  return first !== undefined && second !== undefined;
}

/** A shared noun has another word joined to it in each: "card tokens" and "card numbers". */
function hasOtherModifier({ earlier, later, shared }: Alignment): boolean {
  const joined = (words: readonly Word[], stem: string, side: -1 | 1): boolean =>
    words.some((word, index) => {
      const neighbour = words[index + side];
      if (word.stem !== stem || !neighbour || neighbour.isValue || word.isValue) return false;
      return !(side < 0 ? word : neighbour).lead && !shared.some((other) => other.stem === neighbour.stem);
    });
  return shared.some(({ stem }) => joined(earlier, stem, -1) && joined(later, stem, -1));
}

/** "My dog" and "a cat", or "card tokens" and "card numbers". */
function hasOtherNoun({ earlier, later, dropped, added }: Alignment): boolean {
  const isNoun = ({ lead }: Word): boolean => /\b(?:my|our|an?|the)$/.test(lead);
  const follows = (words: readonly Word[], word: Word): string | undefined =>
    word.lead ? undefined : words[words.indexOf(word) - 1]?.stem;
  const heads = dropped.flatMap((word) => follows(earlier, word) ?? []);
  return (
    (dropped.some(isNoun) && added.some(isNoun)) || added.some((word) => heads.includes(follows(later, word) ?? ''))
  );
}
