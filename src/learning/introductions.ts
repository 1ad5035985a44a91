import { sentenceRanges } from '../base/text';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { overlaps } from './ranges';

const ABOUT_ONESELF = /(?<=^|, | and )(?:I|im|my)\b(?:(?! and )[^,.!?\n])+/gi;
const SURE_BY_ITSELF = 0.95;
/** Short of the certainty at which the model is not shown the context. */
const SURE = 0.85;

/**
 * Before a task, "I live in Oslo" can look like its setting. A sentence with a clear fact of the user's or a wish is
 * meant, so a clause of it that was passed over counts if it is a fact by itself.
 */
export async function withIntroduction(
  tagger: Tagger,
  text: string,
  found: readonly TaggedSpan[],
): Promise<TaggedSpan[]> {
  const isMeant = ({ label, probability, personal }: TaggedSpan): boolean =>
    label.includes(':') ? probability >= 0.5 : label === 'fact' && personal >= 0.5 && probability >= SURE;
  const spans = [...found];
  for (const sentence of sentenceRanges(text)) {
    if (!found.some((span) => overlaps(span, sentence) && isMeant(span))) continue;
    for (const { index, 0: clause } of text.slice(sentence.start, sentence.end).matchAll(ABOUT_ONESELF)) {
      const range = { start: sentence.start + index, end: sentence.start + index + clause.length };
      if (found.some((span) => overlaps(span, range))) continue;
      const [alone] = (await tagger.tag(clause)).spans;
      if (alone?.label === 'fact' && alone.probability >= SURE_BY_ITSELF && alone.end - alone.start === clause.length)
        spans.push({ ...alone, ...range, probability: SURE });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}
