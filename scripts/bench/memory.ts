import { execFileSync } from 'node:child_process';
import { withLaboratory } from './footprint/laboratory';
import type { Footprint } from './footprint/memory-probe';
import type { Usage } from './footprint/simulated-store';
import type { BenchOptions } from './main';

/** The memory of a window on a new store, and of one with a year and many facts behind it. Linux only. */
export function benchMemory({ facts = 10_000 }: BenchOptions): Promise<object> {
  const printed = execFileSync(process.execPath, ['--print', 'JSON.stringify(process.memoryUsage())']);
  const bare = JSON.parse(printed.toString()) as NodeJS.MemoryUsage;
  return withLaboratory(async (laboratory) => {
    const measure = async (usage: Usage): Promise<object> =>
      describe(await laboratory.probe<Footprint>('memory-probe', await laboratory.simulate(usage)), bare);
    return {
      facts,
      bareNodeMb: megabytes(bare.rss),
      newStore: await measure({ turns: 0, days: 0, facts: 0 }),
      year: await measure({ turns: 20_000, days: 365, facts }),
    };
  });
}

/** The window counts for what it adds to a bare Node process, and the tagger's worker in full. */
function describe({ inUse, worker, idle }: Footprint, bare: NodeJS.MemoryUsage): object {
  return {
    addedLiveMb: { heap: megabytes(idle.heap - bare.heapUsed), buffers: megabytes(idle.buffers - bare.external) },
    addedResidentMb: {
      inUse: megabytes(inUse.resident - bare.rss),
      peak: megabytes(idle.peak - bare.rss),
      workerGoneAndCollected: megabytes(idle.resident - bare.rss),
    },
    workerMb: { loaded: megabytes(worker.resident), peak: megabytes(worker.peak) },
  };
}

function megabytes(bytes: number): number {
  return Math.round(bytes / 1e6);
}
