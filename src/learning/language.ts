import { eld } from 'eld/extrasmall';
import { words } from '../base/text';
import { ownProse } from '../archive/own-prose';

/** Jargon pulls a short English message towards other languages, so the shorter it is, the more another must lead by. */
const NEEDED_LEAD = [
  { words: 7, lead: 0.06 },
  { words: 4, lead: 0.1 },
  { words: 3, lead: 0.22 },
];

/** A two-letter code, or nothing when the prose is too short to tell. */
export function detectLanguage(prose: string): string | undefined {
  // Quotations, identifiers and paths are in no particular language.
  const sample = prose.slice(0, 600).replace(/"[^"]*"|`[^`]*`|[\w./-]*(?:[a-z][A-Z]|\w[./_]\w|\d)[\w./-]*/g, ' ');
  const letters = sample.match(/\p{L}/gu)?.length ?? 0;
  const foreign = sample.match(/(?!\p{sc=Latin})\p{L}/gu)?.length ?? 0;
  // A character of Chinese says as much as several letters.
  if (foreign >= 2 && foreign * 4 >= letters) return eld.detect(sample.replace(/\p{sc=Latin}/gu, '')).language || 'und';
  const length = words(sample).length;
  const needed = NEEDED_LEAD.find((step) => length >= step.words);
  const result = eld.detect(sample);
  if (!needed || !result.language) return undefined;
  const scores = result.getScores();
  return (scores[result.language] ?? 0) - (scores.en ?? 0) > needed.lead ? result.language : 'en';
}

/** The language of the last of these messages that is long enough to tell. */
function languageOfChat(proseOfMessages: readonly string[]): string {
  for (const prose of proseOfMessages.toReversed()) {
    const language = detectLanguage(prose);
    if (language) return language;
  }
  return 'en';
}

/** A message that is too short to tell is in the language of the last few before it. */
export function languageIn(prose: string, earlier: readonly { text: string }[]): string {
  return detectLanguage(prose) ?? languageOfChat(earlier.slice(-3).map(({ text }) => ownProse(text).text));
}
