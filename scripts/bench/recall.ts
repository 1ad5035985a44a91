import { join } from 'node:path';
import { FactStore } from '../../src/facts/fact-store';
import { embedQuery, type Query } from '../../src/facts/query';
import { Recall } from '../../src/facts/recall';
import { Ollamas } from '../../src/models/catalogue';
import { approve } from '../../src/models/ports';
import { parseSettings } from '../../src/base/settings';
import { NEVER, quantile, round, withFreshSunwell } from '../eval/harness';
import { QUESTIONS } from '../eval/questions';
import { importInventedFacts, QUESTIONS_ON_FACTS } from './invented-facts';
import type { BenchOptions } from './options';

const ROUNDS = 5;
const MOST_MEMORIES = 7;

/** Times opening a large store and recalling from it. The embeddings are real; making them is not timed. */
export async function benchRecall({ host, facts = 10_000 }: BenchOptions): Promise<object> {
  const catalogue = await new Ollamas(() => parseSettings({ host })).catalogue(NEVER);
  const model = catalogue.embedder();
  const embedder = model && approve(model, []);
  if (!embedder) throw new Error('The benchmark needs a local embedding model. Run "sunwell setup".');
  const queries: Query[] = [];
  for (const text of [...QUESTIONS, ...QUESTIONS_ON_FACTS]) queries.push(await embedQuery(text, embedder, NEVER));

  return withFreshSunwell({ host }, async (sunwell, folder) => {
    await importInventedFacts(sunwell, folder, facts);
    return measure(folder, queries);
  });
}

async function measure(storage: string, queries: Query[]): Promise<object> {
  const folders = { global: join(storage, 'users', 'default'), workspace: join(storage, 'no-workspace') };
  const store = new FactStore(folders);
  const recall = new Recall(folders);
  // The first recall reads and indexes everything, which is what opening the store means.
  const times: number[] = [];
  for (const query of Array.from({ length: ROUNDS }, () => queries).flat()) {
    const started = performance.now();
    await recall.relevantTo(await store.inForce(), query, MOST_MEMORIES);
    times.push(performance.now() - started);
  }
  const [opening = NaN, ...recalls] = times;
  return {
    facts: (await store.inForce()).length,
    openMs: round(opening, 0),
    recallMedianMs: round(quantile(recalls, 0.5), 1),
    recallP95Ms: round(quantile(recalls, 0.95), 1),
  };
}
