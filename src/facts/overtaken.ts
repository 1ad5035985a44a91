import { partsOf } from '../archive/parts';
import type { Passage } from '../protocol/passages';
import type { Fact } from './fact';

/**
 * A change that was said but not learned leaves the old fact in force, so that fact stays out of a prompt which has the
 * change. What is pinned, or was said again since, stays in.
 */
export function isOvertaken({ isPinned, text, mentions }: Fact, passages: readonly Passage[]): boolean {
  return (
    isPinned !== true &&
    passages.some(
      (passage) =>
        mentions.every(({ turn }) => passage.supersedes?.includes(turn)) &&
        [...partsOf(text).all].some((term) => partsOf(passage.text).all.has(term)),
    )
  );
}
