import { terms } from '../base/terms';
import type { Approved, Embedder } from '../models/ports';
import type { ScopeFolders } from '../storage/scoped-items';
import { byImportance, type Fact } from './fact';
import { KeywordIndex, type KeywordMatch } from './keyword-index';
import { similarity, VectorCache } from './vector-cache';

export interface Query {
  text: string;
  /** Absent when there is no embedding model, and keywords decide alone. */
  embedding?: { model: string; vector: Float32Array; baseline: number };
}

export interface Match {
  fact: Fact;
  /** Whether it bears on the query enough to enter a prompt. */
  isRelevant: boolean;
}

const KEYWORD_WEIGHT = 0.4;
/** Similarities, above the model's baseline: enough alone, and enough beside a shared word. */
const CLOSE = 0.36;
const RELATED = 0.2;
/** Embedding more than this costs time and adds nothing: the model reads only the start. */
const QUERY_CHARACTERS = 600;

/** Full-text search fused with embeddings. */
export class Recall {
  readonly keywords = new KeywordIndex();
  readonly vectors: VectorCache;

  constructor(folders: ScopeFolders) {
    this.vectors = new VectorCache(folders);
  }

  async search(facts: readonly Fact[], query: Query, limit: number): Promise<Match[]> {
    const keywordMatches = this.keywords.search(facts, query.text);
    const { embedding } = query;
    const vectors = embedding ? await this.vectors.vectorsOf(facts, embedding.model) : [];
    const similarities = facts.map((_, index) => {
      const vector = vectors[index];
      return (
        embedding && vector && (similarity(embedding.vector, vector) - embedding.baseline) / (1 - embedding.baseline)
      );
    });
    const byKeyword = standardScores(facts.map(({ id }) => keywordMatches.get(id)?.score ?? 0));
    const byMeaning = standardScores(similarities);
    const queryTerms = new Set(terms(query.text).filter(isTelling));
    return facts
      .map((fact, index) => ({
        fact,
        index,
        score: KEYWORD_WEIGHT * byKeyword(index) + (1 - KEYWORD_WEIGHT) * byMeaning(index),
      }))
      .filter(({ fact, index }) => keywordMatches.has(fact.id) || similarities[index] !== undefined)
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ fact, index }) => ({
        fact,
        isRelevant: isRelevant(fact, queryTerms.size, keywordMatches.get(fact.id), similarities[index]),
      }));
  }

  /** The facts for a prompt: only those that pass the relevance floor. */
  async relevantTo(facts: readonly Fact[], query: Query, limit: number): Promise<Fact[]> {
    if (ASKS_FOR_EVERYTHING.test(query.text)) return facts.toSorted(byImportance).slice(0, limit);
    const matches = await this.search(facts, query, limit * 3);
    return matches
      .filter((match) => match.isRelevant)
      .slice(0, limit)
      .map(({ fact }) => fact);
  }
}

const ASKS_FOR_EVERYTHING =
  /\b(?:know|remember|learn(?:ed|t)|tell me)(?: \w+){0,2} about (?:me|myself)\b|\bwho am I\b/i;

/** Words that half of all facts and questions have, so that sharing one shows nothing. */
const COMMON_TERMS = new Set(
  terms('use like prefer want need get make go run write call know new one two always never project code'),
);

function isTelling(term: string): boolean {
  return !COMMON_TERMS.has(term);
}

function isRelevant(
  fact: Fact,
  queryTerms: number,
  match: KeywordMatch | undefined,
  closeness: number | undefined,
): boolean {
  const shared = match?.terms.filter(isTelling).length ?? 0;
  if (closeness !== undefined && closeness < RELATED) return shared > 0 && shared >= queryTerms;
  // The usual embedding model reads only English, and finds any two texts in another language alike.
  if (closeness !== undefined && closeness >= CLOSE && !fact.gist) return true;
  return shared > 0 && (shared * 3 >= queryTerms || shared * 3 >= terms(fact.text).filter(isTelling).length);
}

/** A missing value counts as average. */
function standardScores(values: readonly (number | undefined)[]): (index: number) => number {
  const known = values.filter((value) => value !== undefined);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return (index) => (deviation > 0 ? ((values[index] ?? mean) - mean) / deviation : 0);
}

const UNRELATED = [
  'The ferry leaves at dawn.',
  'Sort this array by date.',
  'Her uncle collects stamps.',
  'Why is the query slow?',
];
const baselines = new Map<string, number>();

/** Also measures, once for each model, how alike it finds unrelated texts, so that one floor serves every model. */
export async function embedQuery(
  text: string,
  embedder: Approved<Embedder> | undefined,
  signal: AbortSignal,
): Promise<Query> {
  if (!embedder) return { text };
  const probes = baselines.has(embedder.name) ? [] : UNRELATED;
  const [vector = [], ...unrelated] = await embedder.embed([text.slice(0, QUERY_CHARACTERS), ...probes], signal);
  const products = unrelated.flatMap((a, index) =>
    unrelated.slice(index + 1).map((b) => a.reduce((sum, value, dimension) => sum + value * (b[dimension] ?? 0), 0)),
  );
  const baseline =
    baselines.get(embedder.name) ?? Math.min(0.9, products.reduce((sum, product) => sum + product) / products.length);
  baselines.set(embedder.name, baseline);
  return { text, embedding: { model: embedder.name, vector: Float32Array.from(vector), baseline } };
}
