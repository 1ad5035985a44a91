import { rarityAmong } from './by-keywords';
import type { Shard } from './shard';

const SAMPLE = 1000;
const SLOTS = 0xffff;

/**
 * Gives the mean rarity of a passage's terms, from 0 to 1, in an even sample of the archive. Everyday orders use the same
 * few words, and a remark on the users or the world brings new ones.
 */
export function unusualness(shards: readonly Shard[], total: number): (terms: Uint32Array) => number {
  const step = Math.ceil(total / SAMPLE);
  const counts = new Uint16Array(SLOTS + 1);
  let sampled = 0;
  for (const { rows, columns } of shards) {
    for (let at = 0; at < rows; at += step, sampled++) {
      for (let place = columns.termStart[at] as number; place < (columns.termStart[at + 1] as number); place++)
        (counts[(columns.terms[place] as number) & SLOTS] as number)++;
    }
  }
  const rarity = rarityAmong(sampled);
  return (terms) => terms.reduce((sum, term) => sum + rarity(counts[term & SLOTS] as number), 0) / (terms.length + 1);
}
