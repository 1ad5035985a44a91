import { readFile } from 'node:fs/promises';

export const SIGN_BITS = 384;
const WIDTH = SIGN_BITS / 32;

/**
 * Which English words mean much the same: "dialog" and "modal". It has the signs of each term's embedding, by the term's
 * hash, since the index has no text. `training/word-signs.ts` makes it.
 */
export class WordSigns {
  private readonly hashes: Uint32Array;
  private readonly signs: Int32Array;

  /** The sorted hashes, and then the signs of each. */
  constructor(bytes: Uint8Array) {
    const count = bytes.length / 4 / (1 + WIDTH);
    if (!Number.isInteger(count)) throw new Error('The table of related words is cut short.');
    const { buffer } = new Uint8Array(bytes);
    this.hashes = new Uint32Array(buffer, 0, count);
    this.signs = new Int32Array(buffer, 4 * count);
  }

  static async read(path: string): Promise<WordSigns> {
    return new WordSigns(await readFile(path));
  }

  /** For each of `wanted`, its likeness to another term: 1 for itself, and 0 for one that is unrelated or unknown. */
  likenessTo(wanted: readonly number[]): (term: number) => number[] {
    const places = wanted.map((term) => this.placeOf(term));
    const known = new Map<number, number[]>();
    return (term) => {
      let likeness = known.get(term);
      if (likeness) return likeness;
      const place = this.placeOf(term);
      likeness = places.map((other, index) => (wanted[index] === term ? 1 : this.cosine(place, other)));
      known.set(term, likeness);
      return likeness;
    };
  }

  /** The share of signs in which two vectors differ is their angle. */
  private cosine(one: number, other: number): number {
    if (one < 0 || other < 0) return 0;
    let differing = 0;
    for (let word = 0; word < WIDTH; word++)
      differing += onesIn((this.signs[one * WIDTH + word] as number) ^ (this.signs[other * WIDTH + word] as number));
    return COSINES[differing] as number;
  }

  private placeOf(term: number): number {
    let [low, high] = [0, this.hashes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.hashes[middle] as number) < term) low = middle + 1;
      else high = middle;
    }
    return this.hashes[low] === term ? low : -1;
  }
}

const COSINES = Float32Array.from({ length: SIGN_BITS + 1 }, (_, bits) =>
  Math.max(0, Math.cos((Math.PI * bits) / SIGN_BITS)),
);

function onesIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
