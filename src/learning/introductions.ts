import { sentenceRanges, words } from '../base/text';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { CLEAR } from './certainty';
import { overlaps } from '../base/ranges';

const ABOUT_ONESELF = /(?<=^|[,.!] |\n| and )(?:I|im|my)\b(?:(?! and )[^,.!?\n])+/gi;
const BETWEEN_CLAUSES = new Set(['and', 'hi', 'hello', 'hey', 'there']);
const SURE_BY_ITSELF = 0.9;
/** Short of the certainty at which the model is not shown the context. */
const SURE = 0.85;

/**
 * "I live in Oslo" can look like the setting of a task, or like sample data. It is meant if its sentence has a clear
 * fact of the user's or a wish, or if the message has nothing but such clauses. It then counts if it is a fact by itself.
 */
export async function withIntroduction(
  tagger: Tagger,
  text: string,
  found: readonly TaggedSpan[],
): Promise<TaggedSpan[]> {
  const isMeant = ({ label, probability, personal }: TaggedSpan): boolean =>
    label.includes(':') ? probability >= 0.5 : label === 'fact' && personal >= 0.5 && probability >= SURE;
  const saysNothingElse = words(text.replace(ABOUT_ONESELF, '')).every((word) => BETWEEN_CLAUSES.has(word));
  const sentences = sentenceRanges(text).filter(
    (sentence) => saysNothingElse || found.some((span) => overlaps(span, sentence) && isMeant(span)),
  );
  let spans = [...found];
  for (const { index: start, 0: clause } of text.matchAll(ABOUT_ONESELF)) {
    const range = { start, end: start + clause.length };
    const isRead = found.some((span) => overlaps(span, range) && (span.probability >= CLEAR || span.label !== 'fact'));
    const isWhole = words(clause).length === words(text).length;
    if (isRead || isWhole || text[range.end] === '?' || !sentences.some((sentence) => overlaps(sentence, range)))
      continue;
    const [alone] = (await tagger.tag(clause)).spans;
    if (alone?.label === 'fact' && alone.probability >= SURE_BY_ITSELF && alone.end - alone.start === clause.length)
      spans = [...spans.filter((span) => !overlaps(span, range)), { ...alone, ...range, probability: SURE }];
  }
  return spans.sort((a, b) => a.start - b.start);
}
