import { sentences, words } from '../base/text';
import type { Passage } from '../protocol/passages';
import { LEAST_LASTING, lastingOdds } from './lasting';
import { partsOf } from './parts';
import type { Turn } from './session';

/** What the memories say about the turns that they came from. It is applied at each search, so it holds at once. */
export interface Withheld {
  /** The words of a turn that taught something which no longer holds. */
  quotesIn(turn: string): readonly string[];
  /** Whether a memory was undone or dismissed. Its quote went with it, so its whole message is withheld. */
  isUndone(id: string): boolean;
  /** Whether a sentence, the user's or the assistant's, is not for this destination. */
  isPrivate?(sentence: string): boolean;
}

/** What a prompt has already. */
export interface Shown {
  turns: ReadonlySet<string>;
  /** A chat that it has all of. */
  chat?: string;
  memories: readonly {
    text: string;
    sources: readonly { turn: string; quote: string; at: string; orderedAt?: string }[];
  }[];
}

/** The passage less what no longer holds. `before` is the turn whose reply it may quote. */
export function inForce(
  passage: Passage,
  turn: Turn,
  before: Turn | undefined,
  withheld: Withheld,
): Passage | undefined {
  const isUndone = ({ outcomes }: Turn): boolean =>
    outcomes.some(({ id, outcome }) => outcome !== 'retired' && withheld.isUndone(id));
  if (isUndone(turn)) return undefined;
  const quotes = withheld.quotesIn(turn.id);
  const isPrivate = (text: string): boolean => withheld.isPrivate?.(text) === true;
  const kept = without(passage, (sentence) => isPrivate(sentence) || quotes.some((quote) => overlap(sentence, quote)));
  // A reply tends to repeat what it was told, and a proposal is part of what its acceptance taught.
  const isTainted = quotes.length > 0 || (before && (isUndone(before) || withheld.quotesIn(before.id).length > 0));
  return kept?.proposal && (isTainted || isPrivate(kept.proposal)) ? { ...kept, proposal: undefined } : kept;
}

/** The passage less what the prompt says already. A sentence stays if it has more than the memory, such as the reason. */
export function notYetShown(passage: Passage, { turns, chat, memories }: Shown): Passage | undefined {
  if (turns.has(passage.turn) || passage.chat === chat) return undefined;
  const taught = memories.flatMap(({ sources }) => sources.filter(({ turn }) => turn === passage.turn));
  const says = (text: string, sentence: string): boolean => {
    const [known, { all, values }] = [partsOf(text).all, partsOf(sentence)];
    const news = [...all].filter((term) => !known.has(term));
    return news.length <= all.size / 4 && !news.some((term) => values.has(term));
  };
  const quoted = taught.map(({ quote }) => quote).join(' ');
  const addsOnlyAnOrder = (sentence: string): boolean => {
    const clauses = sentence.split(/[,;] | (?=so )/);
    const others = clauses.filter((clause) => !says(quoted, clause));
    return others.length < clauses.length && others.every(isOrder);
  };
  const kept = without(passage, (sentence) => quoted !== '' && (says(quoted, sentence) || addsOnlyAnOrder(sentence)));
  const whole = kept && `${kept.proposal ?? ''} ${kept.text}`;
  return whole && !memories.some(({ text }) => saysAllOf(text, whole)) ? kept : undefined;
}

function isOrder(clause: string): boolean {
  return (
    lastingOdds(clause.replace(/^so /, '')) < LEAST_LASTING &&
    partsOf(clause).values.size === 0 &&
    !/\b(?:because|since|as)\b/i.test(clause)
  );
}

function saysAllOf(text: string, other: string): boolean {
  const known = new Set(words(text));
  return words(other)
    .filter((word) => word.length > 3 || /\d/.test(word))
    .every((word) => known.has(word));
}

function without(passage: Passage, goes: (sentence: string) => boolean): Passage | undefined {
  const all = sentences(passage.text);
  const kept = all.filter((sentence) => !goes(sentence));
  if (kept.length === all.length) return passage;
  return kept.length > 0 ? { ...passage, text: kept.join(' ') } : undefined;
}

/** A quote may be a clause of the sentence, or run over several. */
function overlap(sentence: string, quote: string): boolean {
  const [one, other] = [new Set(words(sentence)), new Set(words(quote))];
  return [...one].filter((word) => other.has(word)).length >= 0.8 * Math.min(one.size, other.size);
}
