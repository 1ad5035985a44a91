import { refusal } from './problem';
import { oneLine, shorten } from './text';

export const SHOWN_ID_LENGTH = 7;
/** A shorter start would too easily be a slip that happens to match. */
export const LEAST_ID_LENGTH = 4;
const MOST_NAMED = 3;

/** For each id, a start that no other has. One that is the start of another stays whole. */
export function shortIds(ids: readonly string[]): Map<string, string> {
  const sorted = [...new Set(ids)].sort();
  return new Map(
    sorted.map((id, index) => {
      const shared = Math.max(sharedLength(id, sorted[index - 1]), sharedLength(id, sorted[index + 1]));
      return [id, id.slice(0, Math.max(SHOWN_ID_LENGTH, shared + 1))];
    }),
  );
}

function sharedLength(one: string, other = ''): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** The items that these ids, or starts of ids, name: each once, and all or none. `noun` says what an item is. */
export function byIds<Item extends { id: string; text: string }>(
  items: readonly Item[],
  typed: readonly string[],
  noun: string,
): Item[] {
  const named = typed.map((given) => {
    const start = given.trim().toLowerCase();
    const whole = items.find(({ id }) => id === given || id === start);
    if (whole) return whole;
    const shown = shorten(oneLine(given), 40);
    const [only, ...others] = items.filter(({ id }) => id.toLowerCase().startsWith(start));
    if (!only || !start)
      throw refusal(
        `There is no ${noun} with the id "${shown}" here, so nothing was changed. "sunwell list" shows the ids.`,
      );
    if (start.length < LEAST_ID_LENGTH)
      throw refusal(`Give at least ${LEAST_ID_LENGTH} characters of the id "${shown}". Nothing was changed.`);
    if (others.length === 0) return only;
    const short = shortIds(items.map(({ id }) => id));
    const some = [only, ...others]
      .slice(0, MOST_NAMED)
      .map(({ id, text }) => `${short.get(id)} (${shorten(text, 40)})`);
    throw refusal(`${others.length + 1} ids start with "${shown}", so nothing was changed: ${some.join(', ')}.`);
  });
  return [...new Set(named)];
}
