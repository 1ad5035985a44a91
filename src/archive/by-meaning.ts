import { dot, type Vector } from '../base/vectors';
import type { Question } from './question';
import { type Shard, signBytes } from './shard';

const SAMPLE = 1000;
/** With fewer passages than about this, their average says more about them than about what all share. */
const ROWS_FOR_AN_AVERAGE = 20;

export interface Meaning {
  covers(shard: Shard): boolean;
  roughCosines(shard: Shard): Float32Array;
  /** `centred` is the cosine with the archive's average taken from both, and `closeness` the plain one above the model's baseline. */
  compare(vector: Vector): Record<'centred' | 'closeness', number>;
  /** The centred cosine with the sum of several. */
  together(vectors: readonly Vector[]): number;
}

/** How far the centred cosine may trail the plain one. Beyond that, the two texts share only what all here do, such as a language. */
const MOST_SHARED = 0.15;

export function meaningOf(shards: readonly Shard[], { text, embedding }: Question): Meaning | undefined {
  // The usual embedding model reads only English, and its opinion on another script is noise.
  if (!embedding || !/\p{sc=Latin}{2}/u.test(text)) return undefined;
  const { model, vector: query, baseline } = embedding;
  const covers = (shard: Shard): boolean => shard.model === model && shard.dimensions === query.length;
  const average = averageOf(shards.filter(covers), query.length);
  const squared = average.reduce((sum, value) => sum + value * value, 0);
  const apart = query.map((value, index) => value - (average[index] as number));
  const length = Math.hypot(...apart) || 1;
  const apartAlong = apart.reduce((sum, value, index) => sum + value * (average[index] as number), 0);

  // For each byte of signs, the sum that each of its values stands for. A unit vector's entry is about ±√(π / 2n) by its sign.
  const width = signBytes(query.length);
  const unit = Math.sqrt(Math.PI / 2 / query.length) / length;
  const sums = new Float32Array(width * 256);
  for (let byte = 0; byte < width; byte++) {
    const steps = Array.from({ length: 8 }, (_, bit) => unit * (apart[byte * 8 + bit] ?? 0));
    sums[byte * 256] = -steps.reduce((sum, step) => sum + step);
    for (let value = 1; value < 256; value++) {
      const bit = 31 - Math.clz32(value);
      sums[byte * 256 + value] = (sums[byte * 256 + value - (1 << bit)] as number) + 2 * (steps[bit] as number);
    }
  }

  return {
    covers,
    roughCosines: ({ rows, columns }) => sumsBySigns(columns.signs, rows, sums, -apartAlong / length),
    compare(vector) {
      const [plain, along] = [dot(query, vector), dot(average, vector)];
      const centred = (plain - along - apartAlong) / length / Math.sqrt(Math.max(1 - 2 * along + squared, 1e-9));
      const closeness = Math.min((plain - baseline) / (1 - baseline), centred + MOST_SHARED);
      return { centred, closeness };
    },
    together(vectors) {
      let [product, squares] = [0, 0];
      for (let index = 0; index < query.length; index++) {
        let sum = -vectors.length * (average[index] as number);
        for (const { values, scale } of vectors) sum += (values[index] as number) * scale;
        product += sum * (apart[index] as number);
        squares += sum * sum;
      }
      return product / length / Math.sqrt(Math.max(squares, 1e-9));
    },
  };
}

/** Most of a search's time is spent here. Four sums let the processor work on four bytes at once. */
function sumsBySigns(
  { buffer, byteOffset, length }: Uint8Array,
  rows: number,
  sums: Float32Array,
  start: number,
): Float32Array {
  const words = new Int32Array(buffer, byteOffset, length / 4);
  const totals = new Float32Array(rows);
  for (let at = 0, index = 0; at < rows; at++) {
    let a = start;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let table = 0; table < sums.length; table += 1024) {
      const word = words[index++] as number;
      a += sums[table + (word & 255)] as number;
      b += sums[table + 256 + ((word >> 8) & 255)] as number;
      c += sums[table + 512 + ((word >> 16) & 255)] as number;
      d += sums[table + 768 + (word >>> 24)] as number;
    }
    totals[at] = a + b + c + d;
  }
  return totals;
}

const samples = new WeakMap<Shard, { step: number; sum: Float32Array; count: number }>();

/** Of an even sample. Only a shard that has changed is sampled again. */
function averageOf(shards: readonly Shard[], dimensions: number): Float32Array {
  const step = Math.ceil(shards.reduce((sum, { rows }) => sum + rows, 1) / SAMPLE);
  const total = new Float32Array(dimensions);
  let counted = ROWS_FOR_AN_AVERAGE;
  for (const shard of shards) {
    const known = samples.get(shard);
    const sample = known?.step === step ? known : { step, ...sumOfEvery(step, shard) };
    samples.set(shard, sample);
    for (let index = 0; index < dimensions; index++) (total[index] as number) += sample.sum[index] as number;
    counted += sample.count;
  }
  return total.map((value) => value / counted);
}

function sumOfEvery(step: number, shard: Shard): { sum: Float32Array; count: number } {
  const { rows, dimensions, columns } = shard;
  const sum = new Float32Array(dimensions);
  let count = 0;
  for (let at = 0; at < rows; at += step) {
    const scale = columns.scale[at] as number;
    if (!scale) continue;
    const values = shard.valuesAt(at);
    for (let index = 0; index < dimensions; index++) (sum[index] as number) += (values[index] as number) * scale;
    count++;
  }
  return { sum, count };
}
