import { crc32 } from 'node:zlib';
import { ownProse } from '../archive/own-prose';
import { terms } from '../base/terms';
import type { Range } from '../base/text';
import { quantise } from '../base/vectors';
import type { Embedder } from '../models/ports';
import type { Tagger, WeighedWord } from '../models/tagger/port';
import { clausesOf } from './clauses';
import { pastedKeyOf, sketchOf } from './copies';
import { Bytes, keyOf, type NotedClause, type NotedTurn } from './notes';

/** About one clause in eight passes. A group is judged again as a whole, which is far less noisy. */
const LEAST_ODDS = -2;
/** With lower odds within its message, a clause is not worth a second reading. */
const HOPELESS = -7;
/** Few enough for a slow processor to answer before the wait for an embedding is over. */
const BATCH = 8;

type Judged = Omit<NotedClause, 'vector'> & { text: string };

export interface Readers {
  tagger: Pick<Tagger, 'tag'>;
  embedder: Pick<Embedder, 'embed'>;
  /** The wordings that have been embedded, by their keys. It is added to. */
  vectors: Map<number, NotedClause['vector']>;
}

/** The notes on each of some turns. The tagger picks the clauses, so that only a few cost an embedding. */
export async function readTurns(
  { tagger, embedder, vectors }: Readers,
  turns: readonly { id: string; text: string }[],
  now: Date,
  signal: AbortSignal,
): Promise<NotedTurn[]> {
  const judged = await Promise.all(turns.map(({ text }) => instructionsIn(tagger, text)));
  const lacking = [...new Map(judged.flat().flatMap(({ key, text }) => (vectors.has(key) ? [] : [[key, text]])))];
  for (let start = 0; start < lacking.length; start += BATCH) {
    const batch = lacking.slice(start, start + BATCH);
    const texts = batch.map(([, text]) => text.toLowerCase());
    const embedded = await embedder.embed(texts, signal);
    batch.forEach(([key], at) => {
      const { scale, values } = quantise(embedded[at] ?? []);
      vectors.set(key, { scale, values: new Bytes(values) });
    });
  }
  return turns.map(({ id, text }, at) => ({
    id,
    key: crc32(text),
    readMs: now.getTime(),
    ...sketchOf(text),
    clauses: (judged[at] ?? []).flatMap(({ key, odds, alone, terms, pasted }) => {
      const vector = vectors.get(key);
      return vector ? { key, odds, alone, terms, pasted, vector } : [];
    }),
  }));
}

/** Within its message, a rider on a task stands out. Alone, a clause does not take the colour of its neighbours. */
async function instructionsIn(tagger: Readers['tagger'], message: string): Promise<Judged[]> {
  const prose = ownProse(message);
  const clauses = clausesOf(prose);
  if (clauses.length === 0) return [];
  const weigh = async (text: string): Promise<WeighedWord[]> =>
    (await tagger.tag(text, { withWords: true })).words ?? [];
  const inMessage = await weigh(prose.text);
  const judged = clauses.map(async ({ text, sentence, ...range }): Promise<Judged[]> => {
    const within = oddsOf(inMessage, range);
    if (within < HOPELESS) return [];
    const alone = oddsOf(await weigh(text), { start: 0, end: text.length });
    const odds = (within + alone) / 2;
    if (odds < LEAST_ODDS) return [];
    const hashed = [...new Set(terms(text))].map((term) => crc32(term));
    return [{ text, key: keyOf(text), odds, alone, terms: hashed, pasted: pastedKeyOf(sentence) }];
  });
  return (await Promise.all(judged)).flat();
}

function oddsOf(words: readonly WeighedWord[], { start, end }: Range): number {
  const inside = words.filter((word) => word.start >= start && word.end <= end);
  const mean = inside.reduce((sum, { instructs }) => sum + instructs, 0) / Math.max(1, inside.length);
  const probability = Math.min(0.999, Math.max(0.0001, mean));
  return Math.round(100 * Math.log(probability / (1 - probability))) / 100;
}
