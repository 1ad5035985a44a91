// What two statements' own words show. It is sure only where they are built alike; the tagger judges the rest.
import type { Alignment, Gap, Word } from './alignment';

export type WordVerdict =
  | 'same'
  /** The opposite, or one subject and one attribute with another value. */
  | 'replaces'
  /** Built like a change, but both could hold: "Ines owns the importer" and "Karl owns the importer". */
  | 'rivals'
  /** Another subject, purpose or occasion. */
  | 'apart'
  | 'open';

/** What one may do to many things at once. */
const ACCUMULATES = /^(?:support|like|love|enjoi|hate|speak|know|own|plai|allerg|depend|accept|includ|maintain)$/;
/** After one of these comes the value of an attribute. */
const LINKS = /\b(?:is|are|called|named|runs? (?:on|in|at))\b/;

export function judgeByWords(alignment: Alignment): WordVerdict {
  const { shared, dropped, added, gaps, denies, keepsOrder } = alignment;
  const isFlipped = denies.earlier !== denies.later;
  if (shared.length === 0) return 'open';
  if (hasOtherSpeaker(alignment)) return 'apart';
  if (dropped.length + added.length === 0) return isFlipped ? 'replaces' : judgeSameWords(alignment);
  const [gap, another] = keepsOrder ? gaps : [];
  const isOneSlot = gap?.earlier.length === dropped.length && gap.later.length === added.length;
  if (isOneSlot && hasOtherSubject(gap)) return isHolder(gap) ? 'rivals' : 'apart';
  const ofSlot = isOneSlot && !isFlipped && isParallel(gap) ? judgeSlot(gap, denies.later) : 'open';
  if (ofSlot !== 'open') return ofSlot;
  const isOfAnother = gap !== undefined && (hasOtherSubject(gap) || (another !== undefined && isInSubject(gap)));
  // "Don't use Gull" and "use Tern".
  const deniesAnother = isFlipped && [dropped, added].every((words) => words.some(isName));
  return isOfAnother || deniesAnother || gaps.some(hasOtherOccasion) || hasOtherModifier(alignment) ? 'apart' : 'open';
}

/** A repeat is not stored, so a name, a number, a thing or a closing detail of its own would be lost. */
export function bringsMore(alignment: Alignment): boolean {
  const { earlier, later, shared, dropped, added, keepsOrder } = alignment;
  // It goes on where the earlier ended, or ends in another word: "by hand" and "by script".
  const endsOtherwise =
    dropped.length === 1 && added.length === 1 && dropped[0] === earlier.at(-1) && shared.length > 0;
  const goesOn = keepsOrder && added.includes(later.at(-1) as Word) && (dropped.length === 0 || endsOtherwise);
  // "My dog" and "a cat".
  const isOtherThing = [dropped, added].every((words) => words.some(({ lead }) => /\b(?:my|an?)$/.test(lead)));
  return goesOn || isOtherThing || added.some(isValue) || hasOtherRoles(alignment);
}

/** Whether words stand where the earlier had others. They may be synonyms, or as well the opposite. */
export function maySubstitute(alignment: Alignment): boolean {
  const { shared, dropped, added, gaps, keepsOrder } = alignment;
  if (dropped.some(isValue)) return added.length > 0;
  const isOneForOne = dropped.length === 1 && added.length === 1;
  if (shared.some(isValue)) return isOneForOne && keepsOrder;
  return isOneForOne || (keepsOrder && gaps.length === 1) || endsNounOtherwise(alignment);
}

export function swapsValue({ dropped, added }: Alignment): boolean {
  return dropped.some(isValue) && added.some(isValue);
}

/** The share of the longer statement's words that the other has too. */
export function overlap({ earlier, later, shared }: Alignment): number {
  return shared.length / Math.max(earlier.length, later.length, 1);
}

/** How much of each statement's frame the other has too. A frame is the words without the values: subject and attribute. */
export function sharesOfFrames({ earlier, later, dropped, added }: Alignment): { earlier: number; later: number } {
  const size = (words: readonly Word[]): number => words.filter((word) => !word.isValue).length;
  const share = (all: readonly Word[], own: readonly Word[]): number => size(all) && 1 - size(own) / size(all);
  return { earlier: share(earlier, dropped), later: share(later, added) };
}

function judgeSameWords(alignment: Alignment): WordVerdict {
  const { earlier, later, keepsOrder } = alignment;
  if (hasOtherRoles(alignment)) return 'open';
  // "A over B" and "B over A": the words around the values stay, and the values change places.
  const leads = (words: readonly Word[]): string => words.map(({ lead }) => lead).join();
  if (keepsOrder || leads(earlier) !== leads(later)) return 'same';
  return earlier.some(({ stem, lead }) => /^(?:over|rather)$/.test(stem) || lead === 'not') ? 'replaces' : 'rivals';
}

/** Both have the same frame around one place. */
function judgeSlot({ earlier, later, before, after }: Gap, isDenied: boolean): WordVerdict {
  const [first, second] = [earlier[0] as Word, later[0] as Word];
  const next = after[0]?.lead ?? '';
  const followsLink = [...before, second].some(({ lead }) => LINKS.test(lead));
  // "Node 1 is in Oslo": the place is a part of the subject.
  if (LINKS.test(next) && !followsLink && opensAsSubject(before)) return 'apart';
  if (before.some(({ stem }) => ACCUMULATES.test(stem))) return 'rivals';
  if (isNumber(first) && isNumber(second)) return 'replaces';
  if (isDenied) return 'apart';
  const isChoice = /\buses?\b/.test(second.lead) && /^(?:for|as|to)\b/.test(next);
  const isAttribute = opensAsSubject(before) && followsLink && first.isValue && second.isValue;
  return isChoice || isAttribute ? 'replaces' : 'open';
}

/** Each side is one thing, and both are introduced alike, so one stands for the other. */
function isParallel({ earlier, later }: Gap): boolean {
  const preposition = ([word]: readonly Word[]): string | undefined =>
    /\b(?:of|in|on|at|for|to|with|by|from)\b/.exec(word?.lead ?? '')?.[0];
  const isOneThing = (words: readonly Word[]): boolean => words.slice(1).every(({ lead }) => !lead);
  return preposition(earlier) === preposition(later) && isOneThing(earlier) && isOneThing(later);
}

function isValue(word: Word): boolean {
  return word.isValue;
}

function isNumber({ stem }: Word): boolean {
  return /\d/.test(stem);
}

function isName(word: Word): boolean {
  return word.isValue && !isNumber(word);
}

function opensAsSubject([word]: readonly Word[]): boolean {
  return word !== undefined && /^(?:in|on|for)? ?(?:the|my|our|an?|all|every)?$/.test(word.lead);
}

function hasOtherSubject({ earlier, later, before }: Gap): boolean {
  return before.length === 0 && opensAsSubject(earlier) && opensAsSubject(later);
}

/** "Reminder texts" and "reminder emails". */
function isInSubject({ earlier, later, before }: Gap): boolean {
  const isJoined = [...earlier, ...later].every((word) => !word.lead && !word.isValue);
  return before.length === 1 && opensAsSubject(before) && isJoined;
}

/** A person's name has no article. Two things with the same value, such as one host, can both have it. */
function isHolder({ earlier, later, after }: Gap): boolean {
  return !earlier[0]?.lead && !later[0]?.lead && !after.some(isValue);
}

/** "I live in Oslo" and "my sister lives in Bergen". */
function hasOtherSpeaker({ earlier, later, shared }: Alignment): boolean {
  const opensWith = ([first]: readonly Word[], lead: RegExp, isShared: boolean): boolean =>
    lead.test(first?.lead ?? '') && shared.some(({ stem }) => stem === first?.stem) === isShared;
  const differ = (own: readonly Word[], others: readonly Word[]): boolean =>
    opensWith(own, /^i\b/, true) && opensWith(others, /^my$/, false);
  return differ(earlier, later) || differ(later, earlier);
}

/** "For reports" and "for backups", "in staging" and "in production". */
function hasOtherOccasion({ earlier, later }: Gap): boolean {
  const isOccasion = (word: Word): boolean => !word.isValue && /^(?:for|in)(?: (?:the|an?|my|our))?$/.test(word.lead);
  return earlier.some(isOccasion) && later.some(isOccasion);
}

/** A shared noun has another word before it in each: "access tokens" and "refresh tokens". */
function hasOtherModifier({ earlier, later, shared, dropped, added }: Alignment): boolean {
  const isModified = (words: readonly Word[], own: readonly Word[], stem: string): boolean =>
    own.some((modifier) => {
      const noun = words[words.indexOf(modifier) + 1];
      return noun?.stem === stem && !noun.lead && !noun.isValue && !modifier.isValue;
    });
  return shared.some(({ stem }) => isModified(earlier, dropped, stem) && isModified(later, added, stem));
}

/** "Card tokens" and "card numbers". */
function endsNounOtherwise({ earlier, later, dropped, added }: Alignment): boolean {
  const joinedTo = (words: readonly Word[], own: readonly Word[]): string[] =>
    own.flatMap((word) => (word.lead ? [] : (words[words.indexOf(word) - 1]?.stem ?? [])));
  const stems = joinedTo(earlier, dropped);
  return joinedTo(later, added).some((stem) => stems.includes(stem));
}

/** "Copy from S3" and "copy to S3". */
function hasOtherRoles({ earlier, later }: Alignment): boolean {
  const turns = (first: readonly Word[], second: readonly Word[]): boolean =>
    first.some(
      ({ stem, lead }) =>
        /\bfrom\b/.test(lead) && second.some((word) => word.stem === stem && /\b(?:in)?to\b/.test(word.lead)),
    );
  return turns(earlier, later) || turns(later, earlier);
}
