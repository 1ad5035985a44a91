import { REDACTED } from '../base/redaction';
import { sentenceRanges } from '../base/text';
import type { TaggedSpan, Tagger, Tagging } from '../models/tagger/port';
import { CLEAR } from './certainty';
import { withPlainWishes } from './plain-wishes';
import { overlaps } from './ranges';
import { THIS_PROJECT } from './wishes';

const HAS_OWNER = /^(?:I|my|we|our)\b/i;
const SURE_OF_STYLE = 0.7;
const SURE_BY_ITSELF = 0.9;

/**
 * Tags a text. To the tagger, "in this project" makes anything a rule for code, so a text that says so is read once more
 * without those words, and a wish that then shows takes the rule's place.
 */
export async function tagText(tagger: Tagger, prose: string): Promise<Tagging> {
  const text = withoutSecretClauses(prose);
  const tagging = await withListedFacts(tagger, text, await tagger.tag(text));
  const withoutScope = text.replace(new RegExp(`${THIS_PROJECT.source},?`, 'gi'), (phrase) =>
    ' '.repeat(phrase.length),
  );
  if (withoutScope === text) return tagging;
  const { spans } = await tagger.tag(withoutScope);
  const wishes = withPlainWishes(withoutScope, spans).filter(
    ({ label, probability }) => /:|^language$/.test(label) && probability >= SURE_OF_STYLE,
  );
  const others = tagging.spans.filter((span) => !wishes.some((wish) => overlaps(wish, span)));
  return { ...tagging, spans: [...others, ...wishes].sort((a, b) => a.start - b.start) };
}

/**
 * The tagger can lose a short clause in a list. A clear fact in the same sentence shows that the sentence is meant, so a
 * doubtful clause beside it is read once more, by itself.
 */
async function withListedFacts(tagger: Tagger, text: string, tagging: Tagging): Promise<Tagging> {
  const clear = tagging.spans.filter(({ label, probability }) => label === 'fact' && probability >= CLEAR);
  const meant = sentenceRanges(text).filter(({ start, end }) =>
    clear.some((span) => start <= span.start && span.start < end),
  );
  const spans: TaggedSpan[] = [];
  for (const span of tagging.spans) {
    const isListed = span.label === 'fact' && meant.some(({ start, end }) => start <= span.start && span.end <= end);
    const clause = text.slice(span.start, span.end);
    const [alone] = isListed && !clear.includes(span) ? (await tagger.tag(clause)).spans : [];
    const isFact =
      alone?.label === 'fact' && alone.probability >= SURE_BY_ITSELF && alone.end - alone.start === clause.length;
    spans.push(isFact && HAS_OWNER.test(clause) ? { ...span, probability: CLEAR } : span);
  }
  return { ...tagging, spans };
}

/** The tagger shuns whatever stands near a password, so the clause that gave one is blanked. Offsets stay as they were. */
function withoutSecretClauses(text: string): string {
  // Each "and" is a piece of its own, and goes with the clause that it joins.
  const pieces = text.split(/(?<=[,;\n]|[.!?] )|(?= and )|(?<= and )/);
  const hasSecret = (index: number): boolean => pieces[index]?.includes(REDACTED) ?? false;
  const isBlanked = (index: number): boolean =>
    hasSecret(index) || (pieces[index] === ' and ' && (hasSecret(index - 1) || hasSecret(index + 1)));
  return pieces.map((piece, index) => (isBlanked(index) ? ' '.repeat(piece.length) : piece)).join('');
}
