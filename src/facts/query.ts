import type { Approved, Embedder } from '../models/ports';

export interface Query {
  text: string;
  /** Absent when there is no embedding model, and keywords decide alone. */
  embedding?: { model: string; vector: Float32Array; baseline: number };
}

/** Embedding more than this costs time and adds nothing: the model reads only the start. */
const QUERY_CHARACTERS = 600;

const UNRELATED = [
  'The ferry leaves at dawn.',
  'Sort this array by date.',
  'Her uncle collects stamps.',
  'Why is the query slow?',
];
/** By model. */
export const baselines = new Map<string, number>();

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
