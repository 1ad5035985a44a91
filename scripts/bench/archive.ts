import { quantile, round } from '../eval/harness';
import { labelledMessages } from './footprint/labelled-messages';
import { withLaboratory } from './footprint/laboratory';
import type { Timings } from './footprint/timing-probe';
import type { BenchOptions } from './options';

const SIZES = [1000, 100_000];
const STARTS = 5;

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
        startProcessorMs: median('startProcessorMs'),
        firstRequestMs: median('firstRequestMs'),
        requestMs: median('requestMs'),
      };
      figures.push({ turns, ...times, ...(await laboratory.probe<object>('search-probe', storage)) });
    }
    const [small, large] = figures;
    const ratio = (measure: 'startMs' | 'startProcessorMs'): number =>
      round((large?.[measure] ?? NaN) / (small?.[measure] ?? NaN), 2);
    return {
      vectors: 'synthetic',
      figures,
      startRatio: ratio('startMs'),
      startProcessorRatio: ratio('startProcessorMs'),
    };
  });
}
