import { quantile, round } from '../eval/harness';
import { withLaboratory } from './footprint/laboratory';
import type { Timings } from './footprint/timing-probe';
import type { BenchOptions } from './options';

const USAGES = {
  tenth: { turns: 2000, days: 36.5 },
  year: { turns: 20_000, days: 365 },
};
const ROUNDS = 7;

/** Times start-up and turns on stores that differ in their history, and have the same facts. */
export function benchYear({ facts = 1000, detail }: BenchOptions): Promise<object> {
  return withLaboratory(async (laboratory) => {
    const stores: { name: string; storage: string; runs: Timings[] }[] = [];
    for (const [name, usage] of Object.entries(USAGES)) {
      stores.push({ name, storage: await laboratory.simulate({ ...usage, facts }), runs: [] });
    }
    // In turns, so that a busy spell of the machine falls on all alike.
    for (let count = 0; count < ROUNDS; count++) {
      for (const { name, storage, runs } of stores) {
        runs.push(await laboratory.probe<Timings>('timing-probe', storage));
        detail({ name, ...runs.at(-1) });
      }
    }
    const measures = Object.keys(stores[0]?.runs[0] ?? {}) as (keyof Timings)[];
    return { facts, ...Object.fromEntries(measures.map((measure) => [measure, compare(stores, measure)])) };
  });
}

/** Each store's median, and its ratio to that of the first. */
function compare(stores: readonly { runs: Timings[] }[], measure: keyof Timings): object {
  const [tenth = NaN, year = NaN] = stores.map(({ runs }) =>
    quantile(
      runs.map((run) => run[measure]),
      0.5,
    ),
  );
  return {
    tenth: round(tenth, 1),
    year: round(year, 1),
    yearRatio: round(year / tenth, 2),
  };
}
