import { REDACTED } from '../base/redaction';
import type { Tagger, Tagging } from '../models/tagger/port';
import { withIntroduction } from './introductions';
import { withListedFacts } from './listed-facts';
import { withPlainWishes } from './plain-wishes';
import { overlaps } from './ranges';
import { THIS_PROJECT } from './wishes';

const SURE_OF_STYLE = 0.7;

/**
 * Tags a text. To the tagger, "in this project" makes anything a rule for code, so a text that says so is read once more
 * without those words, and a wish that then shows takes the rule's place.
 */
export async function tagText(tagger: Tagger, prose: string): Promise<Tagging> {
  const text = withoutSecretClauses(prose);
  const read = await tagger.tag(text);
  const listed = await withListedFacts(tagger, text, read.spans);
  const tagging = { ...read, spans: await withIntroduction(tagger, text, listed) };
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

/** The tagger shuns whatever stands near a password, so the clause that gave one is blanked. Offsets stay as they were. */
function withoutSecretClauses(text: string): string {
  // Each "and" is a piece of its own, and goes with the clause that it joins.
  const pieces = text.split(/(?<=[,;\n]|[.!?] )|(?= and )|(?<= and )/);
  const hasSecret = (index: number): boolean => pieces[index]?.includes(REDACTED) ?? false;
  const isBlanked = (index: number): boolean =>
    hasSecret(index) || (pieces[index] === ' and ' && (hasSecret(index - 1) || hasSecret(index + 1)));
  return pieces.map((piece, index) => (isBlanked(index) ? ' '.repeat(piece.length) : piece)).join('');
}
