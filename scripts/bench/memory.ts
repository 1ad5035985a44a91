import { execFileSync } from 'node:child_process';
import { withLaboratory } from './footprint/laboratory';
import type { Footprint } from './footprint/memory-probe';
import type { BenchOptions } from './main';

/** The memory of a window with a year behind it, over that of a bare Node process, and all of the tagger's worker. */
export function benchMemory({ facts = 10_000 }: BenchOptions): Promise<object> {
  return withLaboratory(async (laboratory) => {
    const storage = await laboratory.simulate({ turns: 20_000, days: 365, facts });
    // Sunwell tidies up and expires logs, as it would have done along the way.
    await laboratory.probe('timing-probe', storage);
    const { inUse, worker, idle } = await laboratory.probe<Footprint>('memory-probe', storage);
    const usage = execFileSync(process.execPath, ['--print', 'JSON.stringify(process.memoryUsage())']);
    const bare = JSON.parse(usage.toString()) as NodeJS.MemoryUsage;
    const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
    return {
      facts,
      bareNodeMb: megabytes(bare.rss),
      addedResidentMb: {
        inUse: megabytes(inUse.resident - bare.rss),
        peak: megabytes(idle.peak - bare.rss),
        workerGone: megabytes(idle.resident - bare.rss),
      },
      addedLiveMb: { heap: megabytes(idle.heap - bare.heapUsed), buffers: megabytes(idle.buffers - bare.external) },
      workerMb: { loaded: megabytes(worker.resident), peak: megabytes(worker.peak) },
    };
  });
}
