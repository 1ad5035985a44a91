import type { Tagger } from '../models/tagger/port';
import type { Candidate } from './candidates';
import { LIKELY, WORTH_SUGGESTING } from './certainty';

/**
 * A memory is read without its message. So a fact of the project that takes all its sense from the task around it, and is
 * no fact when the tagger reads it alone, is at most a suggestion.
 */
export function standingAlone(tagger: Tagger, candidates: readonly Candidate[]): Promise<Candidate[]> {
  return Promise.all(
    candidates.map(async (candidate) => {
      const { label, probability, personal, quote, message, isRepeated } = candidate;
      const isMinorPart = 2 * quote.length < message.length;
      if (label !== 'fact' || personal >= 0.5 || probability < LIKELY || !isMinorPart || isRepeated) return candidate;
      const { spans } = await tagger.tag(quote);
      const standsAlone = spans.some((span) => span.label === 'fact' && span.probability >= WORTH_SUGGESTING);
      return standsAlone ? candidate : { ...candidate, probability: LIKELY };
    }),
  );
}
