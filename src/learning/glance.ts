import type { Mode, Mood } from '../base/vocabulary';
import type { Tagger } from '../models/tagger/port';
import type { FoundObservation } from '../style/observation';
import { findCandidates } from './candidates';
import type { Prose } from '../archive/own-prose';
import { type ModeContext, wishesIn } from './wishes';

/** What the tagger can tell before the reply starts. */
export interface Glance {
  /** Absent when the message asks for neither a review nor a brainstorm. */
  mode?: Mode;
  mood?: Mood;
  wishes: FoundObservation[];
}

const NOTHING_SEEN: Glance = { wishes: [] };

const MOST_TOKENS = 56;
/** People ask at the start of a message or at its end. */
const OPENING_WORDS = 20;
const CLOSING_WORDS = 18;
const SURE_OF_MODE = 0.8;
const SURE_OF_MOOD = 0.8;

/** Reads a few dozen tokens of English prose, so that the reply does not wait. */
export async function glance(prose: Prose, tagger: Tagger, modes: ModeContext): Promise<Glance> {
  const all = prose.text.split(/(?<=\s)/);
  const isWhole = all.length <= OPENING_WORDS + CLOSING_WORDS;
  const excerpt = isWhole ? prose.text : [...all.slice(0, OPENING_WORDS), ...all.slice(-CLOSING_WORDS)].join('');
  if (!/\p{L}/u.test(excerpt)) return NOTHING_SEEN;
  const { mode, mood, spans } = await tagger.tag(excerpt, { maxTokens: MOST_TOKENS });
  // A span that touches the cut may have lost the words that would have changed its meaning.
  const cut = isWhole ? Infinity : all.slice(0, OPENING_WORDS).join('').length - 1;
  const wishes = wishesIn(
    findCandidates(
      prose,
      spans.filter(({ end }) => end < cut),
    ),
    modes,
  );
  return {
    mode: mode.value !== 'general' && mode.probability >= SURE_OF_MODE ? mode.value : undefined,
    mood: mood.probability >= SURE_OF_MOOD ? mood.value : undefined,
    wishes: wishes.filter(({ isSure }) => isSure),
  };
}
