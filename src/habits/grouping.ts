import { setImmediate as breathe } from 'node:timers/promises';
import { dot, type Vector } from '../base/vectors';
import { averageLinkage } from './linkage';
import type { NotedClause } from './notes';

/** One wording, however often it was said. */
export type Wording = Pick<NotedClause, 'key' | 'terms' | 'vector'> & { times: number };

export interface Group {
  /** By its key, how near each wording is to the centre. */
  members: Map<number, number>;
  /** How near any vector is to the centre: 1 for the centre itself, and 0 for an unrelated text. */
  nearness(vector: Vector): number;
}

/** Every pair of these is compared. The others join the groups that those make. */
const MOST_COMPARED = 1500;
/** The weight of shared rare words beside meaning. */
const WORDS = 0.15;
/** How crowded it is around a wording is measured at its nth neighbour, and counts against its likenesses by `weight`. */
const CROWD = { nth: 20, weight: 0.7, least: 0.1 };
const LEAST_LIKENESS = 0.12;
/** Of two groups' centres. A much-repeated habit is a crowd itself, and so falls into several groups at first. */
const SAME_CENTRE = 0.55;
/** Further from the centre, a wording only shares the subject. */
const LEAST_NEARNESS = 0.6;
/** For a wording that had no part in making the centre. */
const JOINING_NEARNESS = 0.7;
const ROWS_A_STEP = 32;

/**
 * Groups wordings that say the same. Talk of commits and branches is dense, and rewordings of "keep it simple" are far
 * apart, so no one threshold serves: two wordings must be more alike than is usual around them. `wordings` come in the
 * order in which they deserve to be compared.
 */
export async function groupWordings(wordings: readonly Wording[], baseline: number): Promise<Group[]> {
  const compared = wordings.slice(0, MOST_COMPARED);
  const likeness = await likenesses(compared, baseline);
  const parts = averageLinkage(await againstTheCrowd(likeness), LEAST_LIKENESS).filter(
    (part) => part.length > 1 || (compared[part[0] as number] as Wording).times > 1,
  );
  await breathe();
  const joined = averageLinkage(centreLikenesses(parts, likeness), SAME_CENTRE);
  const groups = joined.map((numbers) =>
    around(
      numbers.flatMap((number) => parts[number] ?? []).map((at) => compared[at] as Wording),
      baseline,
    ),
  );
  const placed = new Set(groups.flatMap(({ members }) => [...members.keys()]));
  for (const [at, { key, vector }] of wordings.filter(({ key }) => !placed.has(key)).entries()) {
    if (at % (8 * ROWS_A_STEP) === 0) await breathe();
    const nearnesses = groups.map((group) => group.nearness(vector));
    const best = Math.max(...nearnesses);
    if (best >= JOINING_NEARNESS) groups[nearnesses.indexOf(best)]?.members.set(key, best);
  }
  return groups;
}

async function likenesses(wordings: readonly Wording[], baseline: number): Promise<Float32Array[]> {
  const table = sharedWords(wordings);
  for (const [at, { vector }] of wordings.entries()) {
    if (at % ROWS_A_STEP === 0) await breathe();
    const [query, row] = [Float32Array.from(vector.values, (value) => value * vector.scale), table[at] as Float32Array];
    for (let other = 0; other <= at; other++) {
      const meaning = (dot(query, (wordings[other] as Wording).vector) - baseline) / (1 - baseline);
      row[other] = (table[other] as Float32Array)[at] = (1 - WORDS) * meaning + WORDS * (row[other] as number);
    }
  }
  return table;
}

/** The cosines of their terms, each weighed by its rarity. */
function sharedWords(wordings: readonly Wording[]): Float32Array[] {
  const having = new Map<number, number[]>();
  wordings.forEach(({ terms }, at) => terms.forEach((term) => having.get(term)?.push(at) ?? having.set(term, [at])));
  const weightOf = (term: number): number => Math.log(1 + wordings.length / (having.get(term)?.length ?? 1));
  const lengths = wordings.map(({ terms }) => Math.hypot(...terms.map(weightOf)));
  return wordings.map(({ terms }, at) => {
    const row = new Float32Array(wordings.length);
    for (const term of terms) {
      const weight = weightOf(term) ** 2 / (lengths[at] as number);
      for (const other of having.get(term) ?? []) (row[other] as number) += weight / (lengths[other] as number);
    }
    return row;
  });
}

async function againstTheCrowd(likeness: readonly Float32Array[]): Promise<Float32Array[]> {
  const nth = Math.max(CROWD.nth, Math.round(likeness.length / 20));
  const crowds: number[] = [];
  for (const [at, row] of likeness.entries()) {
    if (at % ROWS_A_STEP === 0) await breathe();
    crowds.push((CROWD.weight * Math.max(CROWD.least, row.toSorted().at(-nth) ?? 0)) / 2);
  }
  return likeness.map((row, at) =>
    row.map((value, other) => value - (crowds[at] as number) - (crowds[other] as number)),
  );
}

function centreLikenesses(parts: readonly number[][], likeness: readonly Float32Array[]): Float32Array[] {
  function sum(one: readonly number[], other: readonly number[]): number {
    let total = 0;
    for (const a of one) for (const b of other) total += likeness[a]?.[b] as number;
    return total;
  }
  const lengths = parts.map((part) => Math.sqrt(Math.max(sum(part, part), Number.EPSILON)));
  return parts.map((one, a) =>
    Float32Array.from(parts, (other, b) => sum(one, other) / (lengths[a] as number) / (lengths[b] as number)),
  );
}

function around(wordings: readonly Wording[], baseline: number): Group {
  const sum = new Float32Array(wordings[0]?.vector.values.length ?? 0);
  let total = 0;
  for (const { vector, times } of wordings) {
    const weight = Math.sqrt(times);
    vector.values.forEach((value, at) => ((sum[at] as number) += weight * value * vector.scale));
    total += weight;
  }
  // What all texts share is taken from each product, so that the floors hold for any embedding model.
  const squared = sum.reduce((all, value) => all + value * value, 0) - baseline * total ** 2;
  const length = Math.sqrt(Math.max(squared, Number.EPSILON) * (1 - baseline));
  const nearness = (vector: Vector): number => (dot(sum, vector) - baseline * total) / length;
  const members = wordings.map(({ key, vector }) => [key, nearness(vector)] as const);
  return { members: new Map(members.filter(([, near]) => near >= LEAST_NEARNESS)), nearness };
}
