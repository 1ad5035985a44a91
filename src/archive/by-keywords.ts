import type { Question } from './question';
import { hashedTerms } from './rows';
import type { Shard } from './shard';

/** Enough for any question; a pasted file would otherwise match everything. */
const MOST_TERMS = 64;
const MARK_BITS = 0x3fff;

let scratch: { scores: Float32Array; coverage: Float32Array; lengths: Uint16Array } | undefined;

/** One number for each passage. Ranking never pauses, so all searches share these: fresh memory costs more than the sums. */
function scratchFor(total: number): NonNullable<typeof scratch> {
  if (scratch?.scores.length === total) return scratch;
  return (scratch = {
    scores: new Float32Array(total),
    coverage: new Float32Array(total),
    lengths: new Uint16Array(total),
  });
}

/** The places in `terms` whose lowest bits are marked. It runs over every term of the archive. */
function placesOf(terms: Uint32Array, isMarked: Uint8Array): number[] {
  const places: number[] = [];
  const signed = new Int32Array(terms.buffer, terms.byteOffset, terms.length);
  for (let index = 0; index < signed.length; index++)
    if (isMarked[(signed[index] as number) & MARK_BITS]) places.push(index);
  return places;
}

export interface Keywords {
  /** Of each passage, by its position. */
  scores: Float32Array;
  coverage: Float32Array;
  /** The score of a passage's terms, where for each term of the question the most alike counts. Absent without the signs. */
  withRelated?: (terms: Uint32Array) => number;
}

/** By the number of passages that have a term: 1 for one or none, and near 0 for all. */
export function rarityAmong(total: number): (count: number) => number {
  const odds = (count: number): number => Math.log(1 + (total - count + 0.5) / (count + 0.5));
  const highest = odds(1);
  return (count) => (count > 1 ? odds(Math.min(count, total)) / highest : 1);
}

/** BM25, with a word that occurs once in the archive worth 1 in a passage of ten terms. */
export function keywordScores(shards: readonly Shard[], total: number, { text, wordSigns }: Question): Keywords {
  const wanted = hashedTerms(text).slice(0, MOST_TERMS);
  const mayBeWanted = new Uint8Array(MARK_BITS + 1);
  for (const term of wanted) mayBeWanted[term & MARK_BITS] = 1;
  const positionsOf = wanted.map((): number[] => []);
  const { scores, coverage, lengths } = scratchFor(total);
  scores.fill(0);
  coverage.fill(0);
  let start = 0;
  for (const { rows, columns } of shards) {
    const { terms, termStart } = columns;
    let at = 0;
    for (const place of placesOf(terms, mayBeWanted)) {
      while ((termStart[at + 1] as number) <= place) at++;
      positionsOf[wanted.indexOf(terms[place] as number)]?.push(start + at);
      lengths[start + at] = (termStart[at + 1] as number) - (termStart[at] as number);
    }
    start += rows;
  }
  const rarity = rarityAmong(total);
  const rarities = positionsOf.map(({ length }) => rarity(length));
  const all = rarities.reduce((sum, one) => sum + one, 0);
  positionsOf.forEach((positions, term) => {
    const worth = rarities[term] as number;
    for (const at of positions) {
      (scores[at] as number) += (worth * 2.2) / (1.3 + 0.09 * (lengths[at] as number));
      (coverage[at] as number) += worth / all;
    }
  });
  return { scores, coverage, withRelated: wordSigns && lateInteraction(wordSigns.likenessTo(wanted), rarities) };
}

function lateInteraction(
  likenessOf: (term: number) => readonly number[],
  rarities: readonly number[],
): (terms: Uint32Array) => number {
  const best = new Float32Array(rarities.length);
  return (terms) => {
    best.fill(0);
    for (const term of terms) {
      const likeness = likenessOf(term);
      for (let index = 0; index < best.length; index++)
        best[index] = Math.max(best[index] as number, likeness[index] as number);
    }
    return rarities.reduce((sum, rarity, index) => sum + rarity * (best[index] as number), 0);
  };
}
