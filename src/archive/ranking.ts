import { highest } from '../base/ranking';
import { DAY } from '../base/time';
import type { Vector } from '../base/vectors';
import { keywordScores } from './by-keywords';
import { meaningOf } from './by-meaning';
import { LEAST_LASTING } from './lasting';
import type { Question } from './question';
import { type Row, rowAt, type Shard } from './shard';
import { unusualness } from './unusual';

/** What each thing adds to a score, in log-odds. */
export interface Weights {
  /** Of a cosine of 1, taken from the archive's average. */
  meaning: number;
  /** The share of `meaning` that goes to the message around a passage, which may name what it leaves unsaid. */
  wholeMessage: number;
  /** Of a word that the question shares with no other passage. */
  keyword: number;
  /** The share of its lead that a better match passes on to what was said next: "no, not like that" names no subject. */
  followsMatch: number;
  lasting: number;
  proposal: number;
  /** Of having only words that nothing else in the archive has. */
  unusual: number;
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
const SHORTLIST = 300;
/** On each side of a passage, of a long message. */
const MOST_AROUND = 3;
/** Where there is no meaning to go by, keywords count this many times over. */
const KEYWORDS_ALONE = 2.5;

/** Ranking never pauses, so all searches share it: fresh memory costs more than the sums. */
let rough = new Float64Array();

/** The best passages, best first, each wording once. All are scored by keywords and the signs of their vectors, and a shortlist exactly. */
export function rank(shards: readonly Shard[], question: Question, weights: Weights, nowMs: number): Match[] {
  const starts = [0];
  for (const { rows } of shards) starts.push((starts.at(-1) as number) + rows);
  const total = starts.at(-1) as number;
  const keywords = keywordScores(shards, total, question);
  const meaning = meaningOf(shards, question);

  if (rough.length !== total) rough = new Float64Array(total);
  shards.forEach((shard, number) => {
    const [start, end] = [starts[number], starts[number + 1]];
    const cosines = meaning?.covers(shard) ? meaning.roughCosines(shard) : undefined;
    scoreRoughly(shard, keywords.scores.subarray(start, end), cosines, weights, nowMs, rough.subarray(start, end));
  });

  function compare(position: number): Pick<Match, 'row' | 'fit' | 'hasMeaning'> & { own: number } {
    const number = starts.findLastIndex((start) => start <= position);
    const [shard, at] = [shards[number] as Shard, position - (starts[number] as number)];
    const row = rowAt(shard, at);
    const byWords = weights.keyword * (keywords.scores[position] as number);
    const byRelated = keywords.withRelated ? weights.keyword * keywords.withRelated(row.terms) : byWords;
    if (!row.vector || !meaning?.covers(shard))
      return { row, own: KEYWORDS_ALONE * byRelated, fit: KEYWORDS_ALONE * byWords, hasMeaning: false };
    const { centred, closeness } = meaning.compare(row.vector);
    const message = weights.wholeMessage > 0 ? vectorsAround(shard, at) : [];
    const gain = message.length > 1 ? weights.wholeMessage * (meaning.together(message) - centred) : 0;
    const own = weights.meaning * (centred + gain) + byRelated;
    return { row, own, fit: weights.meaning * closeness + byWords, hasMeaning: true };
  }

  const unusual = weights.unusual > 0 ? unusualness(shards, total) : () => 0;
  const seen = new Set<number>();
  return highest(rough, () => true, SHORTLIST)
    .map((position): Match => {
      const { row, own, fit, hasMeaning } = compare(position);
      const before = row.followsOn && weights.followsMatch > 0 ? compare(position - 1) : { own, fit };
      const kind = [row.lasting, Number(row.hasProposal)] as const;
      const worth = prior(weights, ...kind, nowMs - row.orderMs) + weights.unusual * unusual(row.terms);
      const [score, fitInContext] = [
        withContext(weights, own, before.own, ...kind) + worth,
        withContext(weights, fit, before.fit, ...kind),
      ];
      return { row, score, fit, fitInContext, hasMeaning, coverage: keywords.coverage[position] as number };
    })
    .sort((a, b) => b.score - a.score || b.row.orderMs - a.row.orderMs)
    .filter(({ row }) => !seen.has(row.key) && seen.add(row.key));
}

/** Those of a passage and of its neighbours in the same message. */
function vectorsAround(shard: Shard, at: number): Vector[] {
  const { log, turn } = shard.columns;
  const vectors: Vector[] = [];
  for (let other = at - MOST_AROUND; other <= at + MOST_AROUND; other++) {
    const vector = log[other] === log[at] && turn[other] === turn[at] && rowAt(shard, other).vector;
    if (vector) vectors.push(vector);
  }
  return vectors;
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
