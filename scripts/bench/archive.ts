import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { embedQuery } from '../../src/facts/query';
import { Knowledge } from '../../src/knowledge/knowledge';
import { userFolder } from '../../src/knowledge/users';
import { Workspaces } from '../../src/project/workspaces';
import { NEVER, quantile, round } from '../eval/harness';
import { withLaboratory } from './footprint/laboratory';
import { NOISE_EMBEDDER } from './footprint/simulated-store';
import type { Timings } from './footprint/timing-probe';
import type { BenchOptions } from './options';

const SIZES = [1000, 100_000];
const STARTS = 5;
const SEARCHES = 100;
const NOTHING_SHOWN = { turns: new Set<string>(), memories: [] };

/** Times a search and the start-up at two sizes of the archive. The vectors are synthetic, and no embedding is timed. */
export function benchArchive({ facts = 1000, detail }: BenchOptions): Promise<object> {
  const said = labelledMessages();
  const pick = (index: number): string => said[index % said.length] ?? '';
  return withLaboratory(async (laboratory) => {
    const stores: { turns: number; storage: string; runs: Timings[] }[] = [];
    for (const turns of SIZES) {
      // Two messages in one, so that no turn repeats another.
      const messages = Array.from(
        { length: turns },
        (_, at) => `${pick(at)} ${pick(at * 7 + Math.floor(at / said.length) + 1)}`,
      );
      stores.push({ turns, storage: await laboratory.simulate({ turns, days: 365, facts, messages }), runs: [] });
    }
    // In turns, so that a busy spell of the machine falls on both alike.
    for (let count = 0; count < STARTS; count++) {
      for (const { turns, storage, runs } of stores) {
        runs.push(await laboratory.probe<Timings>('timing-probe', storage));
        detail({ turns, ...runs.at(-1) });
      }
    }
    const questions = Array.from({ length: SEARCHES }, (_, at) => pick(at * 131));
    const figures = [];
    for (const { turns, storage, runs } of stores) {
      const median = (measure: keyof Timings): number =>
        round(
          quantile(
            runs.map((run) => run[measure]),
            0.5,
          ),
          0,
        );
      const times = {
        startMs: median('startMs'),
        firstRequestMs: median('firstRequestMs'),
        requestMs: median('requestMs'),
      };
      figures.push({ turns, ...times, ...(await timeSearches(storage, questions)) });
    }
    return {
      vectors: 'synthetic',
      figures,
      startRatio: round((figures[1]?.startMs ?? NaN) / (figures[0]?.startMs ?? NaN), 2),
    };
  });
}

async function timeSearches(storage: string, questions: readonly string[]): Promise<object> {
  const workspace = userFolder(await new Workspaces({ storage }).current(), 'default');
  const knowledge = new Knowledge({ global: userFolder(storage, 'default'), workspace });
  const { archive } = knowledge;
  const passages = (await archive.index.shards()).reduce((sum, { rows }) => sum + rows, 0);
  const times: Record<'search' | 'prompt' | 'processor', number[]> = { search: [], prompt: [], processor: [] };
  for (const text of questions) {
    const query = await embedQuery(text, NOISE_EMBEDDER, NEVER);
    const [started, used] = [performance.now(), process.cpuUsage()];
    await archive.index.follow();
    const found = await archive.search(query, 10, await knowledge.withheld(new Date()), new Date());
    const [searched, { user, system }] = [performance.now(), process.cpuUsage(used)];
    await archive.bearingOn(query, 3, await knowledge.withheld(new Date()), new Date(), () => NOTHING_SHOWN);
    times.prompt.push(performance.now() - searched);
    times.search.push(searched - started);
    times.processor.push((user + system) / 1000);
    if (found.length === 0 && passages > 10_000)
      throw new Error(`Nothing was found for "${text}", so no search was timed.`);
  }
  const folder = join(workspace, 'archive');
  return {
    passages,
    indexMb: round(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6, 1),
    searchMedianMs: round(quantile(times.search, 0.5), 1),
    searchP95Ms: round(quantile(times.search, 0.95), 1),
    searchProcessorP95Ms: round(quantile(times.processor, 0.95), 1),
    forPromptP95Ms: round(quantile(times.prompt, 0.95), 1),
  };
}

/** The tagger's training messages, less their labels, for a vocabulary like a real one. */
function labelledMessages(): string[] {
  const folder = join(__dirname, '../../training/data/messages');
  return readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .map((line) => line.replace(/⟦[^|]*\||⟧|^(?:%\S+ )+/g, ''))
    .filter((line) => line.length > 30 && !line.includes('\\n'));
}
