import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';

/**
 * A store may hold what a model learned from a file's paragraphs, each queued as a message. Such a fact has an id made
 * from its message and its quote, which is all that is left once it is forgotten. So every possible quote is tried.
 * `owner` is the name of the project whose file it was, or empty.
 */
export function forgottenPassages(
  owner: string,
  imported: ReadonlySet<string>,
  erased: ReadonlySet<string>,
): (passage: string) => boolean {
  return (passage) => {
    const turn = derivedId('instructions', owner, passage.toLowerCase());
    if (erased.size === 0 || !imported.has(turn)) return false;
    const edges = [...passage.matchAll(/[\p{L}\p{N}]+|\S/gu)];
    return edges.some(({ index: start }, first) =>
      edges.slice(first).some(({ index, 0: word }) => {
        const end = index + word.length;
        return end - start <= LIMITS.factCharacters && erased.has(derivedId(turn, passage.slice(start, end), ''));
      }),
    );
  };
}
