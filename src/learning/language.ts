import { eld } from 'eld/extrasmall';
import { words } from '../base/text';

/** Fewer words than this in the Latin alphabet are too few to tell. */
const FEWEST_WORDS = 4;
/** Jargon and names pull a short English message towards other languages, so another must lead by this much. */
const LEAD_OVER_ENGLISH = 0.12;

/** A two-letter code, or nothing when the prose is too short to tell. */
export function detectLanguage(prose: string): string | undefined {
  const sample = prose.slice(0, 600);
  const letters = sample.match(/\p{L}/gu)?.length ?? 0;
  const foreign = sample.match(/(?!\p{sc=Latin})\p{L}/gu) ?? [];
  // A character of Chinese says as much as several letters.
  if (foreign.length >= 2 && foreign.length * 4 >= letters)
    return eld.detect(sample.replace(/\p{sc=Latin}/gu, '')).language || 'und';
  const result = eld.detect(sample);
  const scores = result.getScores();
  if (words(sample).length < FEWEST_WORDS || !result.language) return undefined;
  return (scores[result.language] ?? 0) - (scores.en ?? 0) > LEAD_OVER_ENGLISH ? result.language : 'en';
}

/** The language of the last of these messages that is long enough to tell. */
export function languageOfChat(proseOfMessages: readonly string[]): string {
  for (const prose of proseOfMessages.toReversed()) {
    const language = detectLanguage(prose);
    if (language) return language;
  }
  return 'en';
}
