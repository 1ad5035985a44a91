import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { terms } from '../base/terms';
import { sentences } from '../base/text';
import { traitSchema } from '../base/vocabulary';
import { contradicts, mentionedStyles } from './mentioned-styles';
import { type Preference, styleKey } from './observation';
import { directiveOf, isFreeText } from './wording';

export interface Guide {
  /** At most `LIMITS.guideCharacters`, and never against a trait. */
  text: string;
  /** What holds too, and found no place in `text`. */
  overflow: string[];
}

export const STYLE_HEADING = '## User Interaction Style';

/** The guide under its heading, or nothing. `asLine` keeps learned text from being read as markup where it goes. */
export function guideSection({ text, overflow }: Guide, asLine: (text: string) => string): string {
  const body = [asLine(text), ...overflow.map((wish) => `- ${asLine(wish)}`)].filter(Boolean).join('\n');
  return body && `${STYLE_HEADING}\n\n${body}`;
}

/**
 * Words a guide from a `base` (the user's own text, a mode's prompt or a digest) and the traits that outrank it:
 * the base's sentences that contradict no trait, then a directive for each trait that they leave out.
 */
export function wordGuide(base: string, traits: readonly Preference[]): Guide {
  // In a fixed order, so that repeating a wish leaves the guide, and with it Ollama's cache, as it is.
  const closed = traitSchema.options.flatMap((name) =>
    traits.filter(({ trait }) => trait === name && name !== 'other'),
  );
  const kept = sentences(unwrap(base)).filter((sentence) => !contradicts(sentence, closed));
  const withDirectives = (): string[] => {
    const covered = new Set(kept.flatMap(mentionedStyles).map(styleKey));
    return [...kept, ...closed.filter((trait) => !covered.has(styleKey(trait))).map(directiveOf)];
  };
  const overflow: string[] = [];
  while (kept.length > 0 && !fits(withDirectives())) overflow.unshift(...kept.splice(-1));

  const parts: string[] = [];
  const add = (part: string): number => (fits([...parts, part]) ? parts : overflow).push(part);
  withDirectives().forEach(add);
  const said = new Set(terms(parts.join(' ')));
  for (const wish of traits.filter(({ trait }) => trait === 'other')) {
    const directive = directiveOf(wish);
    const isSaid = isFreeText(wish)
      ? parts.join(' ').includes(directive)
      : terms(directive).every((term) => said.has(term));
    if (isSaid) continue;
    if (!contradicts(directive, closed)) add(directive);
    // "Explain each regex in detail" is an exception to "brief", and still what the user asked for.
    else if (isFreeText(wish)) overflow.push(directive);
  }
  return { text: joined(parts), overflow };
}

/** What is left of a guide without the directives that `wordGuide` added for these traits. */
export function baseOf(guide: string, traits: readonly Preference[]): string {
  return traits.reduce((rest, trait) => rest.replace(` ${directiveOf(trait)}`, ''), ` ${guide}`).trim();
}

/** Changes when the traits do, which is what makes a digest stale. */
export function fingerprint(traits: readonly Preference[]): string {
  return derivedId(...traits.map(styleKey).sort());
}

/** A long line that stops in mid-sentence was wrapped, as in a YAML block. A short one is a point by itself. */
function unwrap(text: string): string {
  return text.replace(/(?<=.{40}[^\s.!?:]) *\r?\n *(?=[\p{L}\p{N}"(])/gu, ' ');
}

/** Closes each part before the next, or "No fluff" would run on into "Keep answers brief" and negate it. */
function joined(parts: readonly string[]): string {
  return parts
    .map((part, index) => (index === parts.length - 1 || /[,.;:!?。！？]$/.test(part) ? part : `${part}.`))
    .join(' ');
}

function fits(parts: readonly string[]): boolean {
  return joined(parts).length <= LIMITS.guideCharacters;
}
