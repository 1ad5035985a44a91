import { execFileSync } from 'node:child_process';
import { measureExtensionHost } from './footprint/extension-host';
import { withLaboratory } from './footprint/laboratory';
import type { Footprint } from './footprint/memory-probe';
import type { BenchOptions } from './options';

/** The memory of a window with a year and many facts behind it, in a Node process and in a real editor. Linux only. */
export function benchMemory({ facts = 10_000 }: BenchOptions): Promise<object> {
  const printed = execFileSync(process.execPath, ['--print', 'JSON.stringify(process.memoryUsage())']);
  const bare = JSON.parse(printed.toString()) as NodeJS.MemoryUsage;
  return withLaboratory(async (laboratory) => {
    const storage = await laboratory.simulate({ turns: 20_000, days: 365, facts });
    const { inUse, worker, idle } = await laboratory.probe<Footprint>('memory-probe', storage);
    const [without, host] = await Promise.all([
      measureExtensionHost(),
      measureExtensionHost({ storage, host: laboratory.host }),
    ]);
    return {
      facts,
      addedLiveMb: megabytes(idle.heap - bare.heapUsed + idle.buffers - bare.external),
      addedToExtensionHostMb: {
        inUse: megabytes(host.inUse.resident - without.inUse.resident),
        atRest: megabytes(host.atRest.resident - without.atRest.resident),
        peak: megabytes(host.atRest.peak - without.atRest.peak),
      },
      addedToBareNodeMb: megabytes(inUse.resident - bare.rss),
      workerMb: { loaded: megabytes(worker.resident), peak: megabytes(worker.peak) },
    };
  });
}

function megabytes(bytes: number): number {
  return Math.round(bytes / 1e6);
}
