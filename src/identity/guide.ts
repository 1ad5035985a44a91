import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { terms } from '../base/terms';
import { sentences } from '../base/text';
import { contradicts, mentionedStyles } from './mentioned-styles';
import { type Preference, styleKey } from './observation';
import { directiveOf, isFreeText } from './wording';

export interface Guide {
  /** At most `LIMITS.guideCharacters`, and never against a trait. */
  text: string;
  /** The directives of free wishes and habits that found no room in `text`. */
  overflow: string[];
}

/**
 * Words a guide from a `base` (the user's own text, a mode's prompt or a digest) and the traits that outrank it:
 * the base's sentences that contradict no trait, then a directive for each trait that they leave out.
 */
export function wordGuide(base: string, traits: readonly Preference[]): Guide {
  const closed = traits.filter(({ trait }) => trait !== 'other');
  const kept = sentences(base).filter((sentence) => !contradicts(sentence, closed));
  const withDirectives = (): string[] => {
    const covered = new Set(kept.flatMap(mentionedStyles).map(styleKey));
    return [...kept, ...closed.filter((trait) => !covered.has(styleKey(trait))).map(directiveOf)];
  };
  while (kept.length > 0 && !fits(withDirectives())) kept.pop();

  const parts = withDirectives();
  const overflow: string[] = [];
  const said = new Set(terms(parts.join(' ')));
  for (const wish of traits.filter(({ trait }) => trait === 'other')) {
    const directive = directiveOf(wish);
    const isSaid = isFreeText(wish)
      ? parts.join(' ').includes(directive)
      : terms(directive).every((term) => said.has(term));
    if (!isSaid && !contradicts(directive, closed)) (fits([...parts, directive]) ? parts : overflow).push(directive);
  }
  return { text: parts.join(' '), overflow };
}

/** Changes when the traits do, which is what makes a digest stale. */
export function fingerprint(traits: readonly Preference[]): string {
  return derivedId(...traits.map(styleKey).sort());
}

function fits(parts: readonly string[]): boolean {
  return parts.join(' ').length <= LIMITS.guideCharacters;
}
