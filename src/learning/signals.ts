import { contentWords } from '../base/terms';
import { oneLine, sentences, shorten, words } from '../base/text';
import type { Tagging } from '../models/tagger/port';
import type { FoundObservation, Preference } from '../style/observation';
import type { Mannerism } from '../style/wording';
import { type Prose, unquoted } from '../archive/own-prose';

/** What code can measure of a message, beyond its words. */
export interface Surroundings {
  mood?: Tagging['mood'];
  /** Whether a reply came before this message in the chat. */
  followsReply: boolean;
}

interface Signal {
  preference: Preference;
  /** How much one sighting weighs. */
  confidence: number;
  shows(sentence: string, surroundings: Surroundings): boolean;
}

const mannerism = (value: Mannerism): Preference => ({ trait: 'other', value });
const matching =
  (pattern: RegExp): Signal['shows'] =>
  (sentence) =>
    pattern.test(sentence);

const THANKS =
  /(?<!\bno,? )\b(?:thanks|thank you|thx|cheers|much appreciated|appreciate (?:it|that|this))\b(?! (?:to|in advance|for nothing))/i;
const FRUSTRATION =
  /\b(?:ugh+|argh+|wtf|ffs|damn(?:it)?|fuck\w*|i already (?:told|said)|how many times|still (?:not|doesn['’]?t) work\w*)\b/i;

const SIGNALS: Signal[] = [
  {
    preference: { trait: 'tone', value: 'casual' },
    confidence: 0.7,
    shows: matching(
      /\b(?:lol|lmao|ha(?:ha)+|gonna|wanna|kinda|dunno|yo|dude|bro|tbh|ngl|omg|nah|yep)\b|[\u{1F600}-\u{1F64F}]|(?:^|\s)[:;]-?[)D](?=\s|$)/iu,
    ),
  },
  {
    preference: { trait: 'tone', value: 'formal' },
    confidence: 0.7,
    shows: matching(
      /\b(?:kindly|dear (?:sir|madam|assistant|sunwell)|i (?:would|should) (?:be (?:most |very )?(?:grateful|obliged)|appreciate)|would you be so (?:kind|good)|might i|yours (?:sincerely|faithfully)|kind regards)\b/i,
    ),
  },
  { preference: mannerism('appreciative'), confidence: 0.6, shows: matching(THANKS) },
  {
    preference: mannerism('frustrated'),
    confidence: 0.4,
    shows: (sentence, { mood }) =>
      FRUSTRATION.test(sentence) || (mood?.value === 'frustrated' && mood.probability > 0.9),
  },
  {
    preference: mannerism('tests-memory'),
    confidence: 0.8,
    shows: matching(
      /\b(?:do you (?:still )?(?:remember|recall)\b(?! how to)|what do you know about me\b|what did i (?:tell you|say)\b|what(?:['’]?s| is| was| are) my (?:favou?rite \w+|(?:[\w'’]+ )?(?:names?|called))\s*(?:again\s*)?\??$)/i,
    ),
  },
  {
    preference: mannerism('follows-up'),
    confidence: 0.4,
    shows: (sentence, { followsReply }) =>
      followsReply &&
      /^(?:(?:ok(?:ay)?|and|but|so),? )+(?:what|how|why|if|does|is)\b|^(?:what|how) about\b/i.test(sentence),
  },
];

const ACKNOWLEDGEMENTS = new Set(
  'thanks thank thx ty cheers ok okay yes yep yeah nope great nice cool perfect awesome good lot lol got works worked hi hello hey continue go ahead sure much appreciated'.split(
    ' ',
  ),
);
const TERSE_WORDS = 6;

/** Inferred observations. A bare "thanks!", "ok" or "1 and 3" is what everybody says, and shows nothing. */
export function inferObservations(prose: Prose, surroundings: Surroundings): FoundObservation[] {
  const own = unquoted(prose);
  if (contentWords(own).every((word) => ACKNOWLEDGEMENTS.has(word) || /^\d+$/.test(word))) return [];
  const all = sentences(own);
  const found = SIGNALS.flatMap((signal) => {
    const quote = all.find((sentence) => signal.shows(sentence, surroundings));
    return quote === undefined ? [] : [{ ...signal, quote }];
  });
  // An order of a few words, with no capital and no full stop, that says nothing about its writer.
  const isTerse =
    words(own).length <= TERSE_WORDS && /^[a-z].* .*[^.!?]$/.test(own) && !/\b(?:i|my|we|our|please)\b/i.test(own);
  const terse = isTerse && found.length === 0 ? [{ preference: mannerism('terse'), confidence: 0.3, quote: own }] : [];
  return [...found, ...terse].map(({ preference, confidence, quote }) => ({
    ...preference,
    confidence,
    quote: shorten(oneLine(quote), 160),
    source: 'inferred',
    mode: 'general',
    scope: 'global',
    isSure: true,
  }));
}

/** For telemetry: 1 for thanks, -1 for frustration, else 0. */
export function sentimentOf(prose: Prose): number {
  const text = unquoted(prose);
  return Number(THANKS.test(text)) - Number(FRUSTRATION.test(text));
}
