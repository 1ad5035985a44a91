import { words } from '../base/text';
import type { Mode, Trait } from '../base/vocabulary';
import { namedLanguage } from '../style/mentioned-styles';
import { type FoundObservation, type Preference, slotOf } from '../style/observation';
import type { Candidate } from './candidates';
import { certaintyOfWish } from './certainty';

const SURE = 0.7;
const SURE_OF_BINDING = 0.6;

/** What a wish may be bound to. */
export interface ModeContext {
  /** The mode that the user chose by hand, if they did. */
  chosen?: Mode;
  /** The names of the user's own modes. */
  own: readonly Mode[];
}

const THIS_PROJECT =
  /\b(?:(?:in|for|on|within) this|this one) (?:project|repo(?:sitory)?|codebase|workspace|folder)\b/i;
const EVERYWHERE =
  /\b(?:everywhere|in general|(?:all|every|any) (?:my |of my )?(?:projects?|modes?|contexts?|chats?))\b/i;
const FOR_GOOD = /\b(?:always|never|ever|from now on|going forward|in (?:the )?future)\b/i;
const THIS_ONCE =
  /\b(?:(?:just |only )?(?:this once|for this (?:one|answer|reply|question)(?! (?:project|repo)))|this time only|just this time)\b/i;

/** The wishes among a message's candidates. Of two sure ones on a trait the later holds: people give the reason first. */
export function wishesIn(
  candidates: readonly (Candidate & { original?: string })[],
  modes: ModeContext,
): FoundObservation[] {
  const wishes = candidates.flatMap(
    (candidate) => wishOf(candidate, certaintyOfWish(candidate, candidates), modes) ?? [],
  );
  const sure = new Map(wishes.filter(({ isSure }) => isSure).map((wish) => [slotOf(wish), wish]));
  return wishes.filter((wish) => (sure.get(slotOf(wish)) ?? wish) === wish);
}

/** `original` is the user's words, where the candidate is a translation of them. */
function wishOf(
  candidate: Candidate & { original?: string },
  probability: number,
  modes: ModeContext,
): FoundObservation | undefined {
  const { context, original: quote = candidate.quote } = candidate;
  const preference = preferenceOf(candidate, quote);
  if (!preference || (THIS_ONCE.test(context) && !FOR_GOOD.test(context))) return undefined;
  const isFreeText = preference.trait === 'other';
  const isLocal = THIS_PROJECT.test(context) || (isFreeText && !EVERYWHERE.test(context) && !FOR_GOOD.test(context));
  return {
    ...preference,
    quote,
    source: 'stated',
    confidence: probability,
    mode: bindingOf(candidate, modes),
    scope: isLocal ? 'workspace' : 'global',
    isSure: probability >= SURE && !(isFreeText && candidate.isCut),
  };
}

function preferenceOf({ label, quote: english }: Candidate, quote: string): Preference | undefined {
  if (label === 'wish') return { trait: 'other', value: quote };
  if (label === 'language') {
    const code = wantedLanguage(english);
    return code ? { trait: 'language', value: code } : undefined;
  }
  const [trait, value] = label.split(':');
  return value ? { trait: trait as Trait, value } : undefined;
}

/** Of several languages, the one that is asked for: "reply in Dutch, not English, even if I write in English". */
function wantedLanguage(clause: string): string | undefined {
  const all = words(clause);
  const named = all.flatMap((word, index) => {
    const code = namedLanguage(word);
    const before = all.slice(Math.max(0, index - 4), index).join(' ');
    const isRejected =
      /\b(?:not|never|stop|than|of|from|my|don t|(?:if|when|though) i)\b(?: \w+){0,2}$/.test(before) &&
      !/\b(?:to|but)$/.test(before);
    return code && !isRejected
      ? [{ code, isAsked: /\b(?:repl|answer|respon|talk|speak|switch|use|back)\w*(?: \w+){0,3}$/.test(before) }]
      : [];
  });
  return (named.find(({ isAsked }) => isAsked) ?? named.at(-1))?.code;
}

function bindingOf({ boundTo, context }: Candidate, { chosen, own }: ModeContext): Mode {
  const spoken = ` ${words(context).join(' ')} `;
  const named = own.find((mode) =>
    new RegExp(` (?:in|during|for|when) (?:an? |the |my )?${words(mode).join(' ')}s? `).test(spoken),
  );
  if (named) return named;
  if (boundTo.value !== 'general' && boundTo.probability >= SURE_OF_BINDING) return boundTo.value;
  return chosen && !EVERYWHERE.test(context) ? chosen : 'general';
}
