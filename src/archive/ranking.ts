import { highest } from '../base/ranking';
import { DAY } from '../base/time';
import { LEAST_LASTING } from './lasting';
import { hashedTerms } from './rows';
import { type Row, rowAt, type Shard, signBytes, type Vector } from './shard';

export interface Question {
  text: string;
  /** Without it, keywords decide alone. `baseline` is how alike the model finds unrelated texts. */
  embedding?: { model: string; vector: Float32Array; baseline: number };
}

/** What each thing adds to a score, in log-odds. */
export interface Weights {
  /** Of a cosine of 1, taken from the archive's average. */
  meaning: number;
  /** Of a word that the question shares with no other passage. */
  keyword: number;
  /** The share of its lead that a better match passes on to what was said next: "no, not like that" names no subject. */
  followsMatch: number;
  lasting: number;
  proposal: number;
  /** Taken off for a likeness to all else in the archive, which is what everyday orders have. */
  commonplace: number;
  /** Of what was said just now. It is half of that after `HALVED_AFTER_MS`. */
  recency: number;
}

export interface Match {
  row: Row;
  score: number;
  /** How well the passage itself matches, on the scale of `Weights`, where unrelated texts have 0. */
  fit: number;
  /** The same, with what the message before it passes on. */
  fitInContext: number;
  /** The share of the question's terms that it has, each counted by its rarity. */
  coverage: number;
  /** False where only keywords were compared. */
  hasMeaning: boolean;
}

const HALVED_AFTER_MS = 14 * DAY;
/** Enough for any question; a pasted file would otherwise match everything. */
const MOST_TERMS = 64;
const MARK_BITS = 0x3fff;
const SHORTLIST = 300;
const SAMPLE = 1000;
/** With fewer passages than about this, their average says more about them than about what all share. */
const ROWS_FOR_AN_AVERAGE = 20;
/** Where there is no meaning to go by, keywords count this many times over. */
const KEYWORDS_ALONE = 2.5;

/** The best passages, best first. All are scored by keywords and the signs of their vectors, and a shortlist exactly. */
export function rank(shards: readonly Shard[], question: Question, weights: Weights, nowMs: number): Match[] {
  const starts = [0];
  for (const { rows } of shards) starts.push((starts.at(-1) as number) + rows);
  const total = starts.at(-1) as number;
  const keywords = keywordScores(shards, total, question.text);
  const meaning = meaningOf(shards, question);

  const { rough } = scratchFor(total);
  shards.forEach((shard, number) => {
    const [start, end] = [starts[number], starts[number + 1]];
    const cosines = meaning?.covers(shard) ? meaning.roughCosines(shard) : undefined;
    scoreRoughly(shard, keywords.scores.subarray(start, end), cosines, weights, nowMs, rough.subarray(start, end));
  });

  function compare(position: number): Pick<Match, 'row' | 'fit' | 'hasMeaning'> & { own: number; along: number } {
    const number = starts.findLastIndex((start) => start <= position);
    const shard = shards[number] as Shard;
    const row = rowAt(shard, position - (starts[number] as number));
    const byWords = weights.keyword * (keywords.scores[position] as number);
    const alike = row.vector && meaning?.covers(shard) ? meaning.compare(row.vector) : undefined;
    const sum = (cosine?: number): number =>
      cosine === undefined ? KEYWORDS_ALONE * byWords : weights.meaning * cosine + byWords;
    return { row, own: sum(alike?.centred), fit: sum(alike?.closeness), along: alike?.along ?? 0, hasMeaning: !!alike };
  }

  return highest(rough, () => true, SHORTLIST)
    .map((position): Match => {
      const { row, own, fit, along, hasMeaning } = compare(position);
      const before = row.followsOn ? compare(position - 1) : { own, fit };
      const kind = [row.lasting, Number(row.hasProposal)] as const;
      const worth = prior(weights, ...kind, nowMs - row.orderMs) - weights.commonplace * along;
      const [score, fitInContext] = [
        withContext(weights, own, before.own, ...kind) + worth,
        withContext(weights, fit, before.fit, ...kind),
      ];
      return { row, score, fit, fitInContext, hasMeaning, coverage: keywords.coverage[position] as number };
    })
    .sort((a, b) => b.score - a.score || b.row.orderMs - a.row.orderMs);
}

let scratch: { rough: Float64Array; scores: Float32Array; coverage: Float32Array; lengths: Uint16Array } | undefined;

/** One number for each passage. Ranking never pauses, so all searches share these: fresh memory costs more than the sums. */
function scratchFor(total: number): NonNullable<typeof scratch> {
  if (scratch?.rough.length === total) return scratch;
  const [scores, coverage] = [new Float32Array(total), new Float32Array(total)];
  return (scratch = { rough: new Float64Array(total), scores, coverage, lengths: new Uint16Array(total) });
}

/** Leaves out, as -Infinity, a passage that has neither a vector nor a word of the question. */
function scoreRoughly(
  shard: Shard,
  keywords: Float32Array,
  cosines: Float32Array | undefined,
  weights: Weights,
  nowMs: number,
  scores: Float64Array,
): void {
  const { lasting, hasProposal, orderMs, followsOn, scale } = shard.columns;
  let before = 0;
  for (let at = 0; at < scores.length; at++) {
    const odds = lasting[at] as number;
    const proposal = hasProposal[at] as number;
    const byWords = weights.keyword * (keywords[at] as number);
    const hasMeaning = cosines !== undefined && scale[at] !== 0;
    const own = hasMeaning ? weights.meaning * (cosines[at] as number) + byWords : KEYWORDS_ALONE * byWords;
    const fit = followsOn[at] ? withContext(weights, own, before, odds, proposal) : own;
    scores[at] =
      hasMeaning || fit > 0 ? fit + prior(weights, odds, proposal, nowMs - (orderMs[at] as number)) : -Infinity;
    before = own;
  }
}

/** An order for the moment is seldom about what came before it, unless it answers a proposal. */
function withContext(weights: Weights, own: number, before: number, lasting: number, hasProposal: number): number {
  return before > own && (hasProposal || lasting > LEAST_LASTING) ? own + weights.followsMatch * (before - own) : own;
}

function prior(weights: Weights, lasting: number, hasProposal: number, ageMs: number): number {
  const bounded = lasting > 2 ? 2 : lasting < -4 ? -4 : lasting;
  const freshness = ageMs > 0 ? HALVED_AFTER_MS / (HALVED_AFTER_MS + ageMs) : 1;
  return weights.lasting * bounded + weights.proposal * hasProposal + weights.recency * freshness;
}

/** The places in `terms` whose lowest bits are marked. It runs over every term of the archive. */
function placesOf(terms: Uint32Array, isMarked: Uint8Array): number[] {
  const places: number[] = [];
  const signed = new Int32Array(terms.buffer, terms.byteOffset, terms.length);
  for (let index = 0; index < signed.length; index++)
    if (isMarked[(signed[index] as number) & MARK_BITS]) places.push(index);
  return places;
}

/** BM25, with a word that occurs once in the archive worth 1 in a passage of ten terms. */
function keywordScores(
  shards: readonly Shard[],
  total: number,
  text: string,
): Record<'scores' | 'coverage', Float32Array> {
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
  const rarity = (count: number): number => Math.log(1 + (total - count + 0.5) / (count + 0.5));
  const rarities = positionsOf.map(({ length }) => rarity(Math.max(1, length)) / rarity(1));
  const all = rarities.reduce((sum, one) => sum + one, 0);
  positionsOf.forEach((positions, term) => {
    const worth = rarities[term] as number;
    for (const at of positions) {
      (scores[at] as number) += (worth * 2.2) / (1.3 + 0.09 * (lengths[at] as number));
      (coverage[at] as number) += worth / all;
    }
  });
  return { scores, coverage };
}

interface Meaning {
  covers(shard: Shard): boolean;
  roughCosines(shard: Shard): Float32Array;
  /**
   * `centred` is the cosine with the archive's average taken from both, `along` how much of that average the passage
   * has, and `closeness` the plain cosine above the model's baseline.
   */
  compare(vector: Vector): Record<'centred' | 'along' | 'closeness', number>;
}

/** How far the centred cosine may trail the plain one. Beyond that, the two texts share only what all here do, such as a language. */
const MOST_SHARED = 0.15;

function meaningOf(shards: readonly Shard[], { text, embedding }: Question): Meaning | undefined {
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
      return { centred, along: (along - squared) / (1 - baseline), closeness };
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

function sumOfEvery(
  step: number,
  { rows, dimensions, columns: { scale, values } }: Shard,
): { sum: Float32Array; count: number } {
  const sum = new Float32Array(dimensions);
  let count = 0;
  for (let at = 0; at < rows; at += step) {
    for (let index = 0; index < dimensions; index++)
      (sum[index] as number) += (values[at * dimensions + index] as number) * (scale[at] as number);
    if (scale[at]) count++;
  }
  return { sum, count };
}

export function dot(other: Float32Array | Int8Array, { values, scale }: Vector): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += (other[index] as number) * (values[index] as number);
  return sum * scale;
}
