import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { FactStore } from '../../src/memory/fact-store';
import { embedQuery, type Query } from '../../src/memory/query';
import { Recall } from '../../src/memory/recall';
import { Ollamas } from '../../src/models/catalogue';
import { approve } from '../../src/models/ports';
import { parseSettings } from '../../src/base/settings';
import { NEVER, quantile, round, withFreshSunwell } from '../eval/harness';
import { QUESTIONS } from '../eval/questions';
import { inventedFacts, QUESTIONS_ON_FACTS } from './invented-facts';

const ROUNDS = 5;
const MOST_MEMORIES = 7;

/** Times opening a large store and recalling from it. The embeddings are real; making them is not timed. */
async function main(): Promise<void> {
  const { values } = parseArgs({ options: { host: { type: 'string' }, facts: { type: 'string', default: '10000' } } });
  const catalogue = await new Ollamas(() => parseSettings({ host: values.host })).catalogue(NEVER);
  const model = catalogue.embedder();
  const embedder = model && approve(model, []);
  if (!embedder) throw new Error('The benchmark needs a local embedding model. Run "sunwell setup".');
  const queries: Query[] = [];
  for (const text of [...QUESTIONS, ...QUESTIONS_ON_FACTS]) queries.push(await embedQuery(text, embedder, NEVER));

  const figures = await withFreshSunwell({ host: values.host }, async (sunwell, folder) => {
    const file = join(folder, 'facts.txt');
    writeFileSync(file, inventedFacts(Number(values.facts)).join('\n'));
    await sunwell.importFile(file);
    await sunwell.settle();
    return measure(folder, queries);
  });
  console.log(JSON.stringify(figures));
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

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
