import { LIMITS } from '../base/limits';
import { namesIn, negations, terms } from '../base/terms';
import { words } from '../base/text';

/** Words that a model may add to make a clause a sentence. None of them says anything by itself. */
const CONNECTING = new Set(terms('project team name named called use work live based prefer'));
/** Words that it may leave out. */
const DISPENSABLE = new Set(
  terms('actually really basically btw fyi way well oh um uh like got go call called name named use pretty quite'),
);

/**
 * Why a model's wording of a quote cannot be trusted, or nothing if it can. A wording must say all that the quote says
 * and no more. `referents` are the names that a pronoun in the quote may stand for.
 */
export function faultOfWording(wording: string, quote: string, referents: readonly string[] = []): string | undefined {
  if (wording.length > LIMITS.factCharacters || wording.includes('\n')) return 'it is too long';
  const allowed = new Set([quote, ...referents].flatMap(withoutContractions).flatMap(terms));
  const used = new Set(terms(withoutContractions(wording)));
  if ([...used].some((term) => !allowed.has(term) && !CONNECTING.has(term)))
    return 'it adds words that the user did not say';
  const said = new Set(words(wording));
  if (
    !namesIn(quote)
      .flatMap(words)
      .every((word) => said.has(word))
  )
    return 'it leaves out a name or a number';
  if (terms(withoutContractions(quote)).some((term) => !used.has(term) && !DISPENSABLE.has(term)))
    return 'it leaves out part of what was said';
  if (negations(wording) !== negations(quote)) return 'it changes a negation';
  if (/^(?:s?he|they)\b/i.test(quote) && /^User\b(?!['’]s)/.test(wording)) return 'it takes someone else for the user';
  if (!keepsOrder(namesIn(quote), wording)) return 'it swaps names';
  return undefined;
}

function withoutContractions(text: string): string {
  return text.replace(/\b(?:can['’]?t|cannot|won['’]?t|(?:do|does|did|is|are|was|have|has)n['’]?t|im|ive)\b/gi, '');
}

/** "From Vim to Zed" and "from Zed to Vim" have the same words. */
function keepsOrder(names: readonly string[], wording: string): boolean {
  const positions = [...new Set(names)].map((name) => wording.toLowerCase().indexOf(name.toLowerCase()));
  return positions.every((position, index) => position >= (positions[index - 1] ?? 0));
}
