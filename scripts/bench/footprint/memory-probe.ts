import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createTagger } from '../../../src/models/tagger/worker-tagger';
import { ROOT, say } from '../../eval/harness';
import { CHAT, openWindow, refreshSidebar } from './probed-window';
import { type Resident, residentOf } from './resident';

/** In bytes. */
export interface Footprint {
  inUse: Resident;
  worker: Resident;
  /** Once the worker has exited and garbage is collected. */
  idle: Resident & { heap: number; buffers: number };
}

/** In place of ten minutes. */
const IDLE_MS = 8000;

async function main(): Promise<Footprint> {
  const workers: ChildProcess[] = [];
  subscribe('child_process', (message) => workers.push((message as { process: ChildProcess }).process));
  const tagger = createTagger({
    workerPath: join(ROOT, 'dist', 'tagger-worker.js'),
    weightsFolder: join(ROOT, 'assets', 'tagger'),
    idleMs: IDLE_MS,
  });
  const sunwell = openWindow(tagger);
  const session = sunwell.newSession();
  await sunwell.preload({ session });
  for (const text of CHAT) {
    await say(sunwell, session, text, { skipReply: false });
    await refreshSidebar(sunwell);
  }
  const inUse = residentOf(process.pid);

  const worker = workers.at(-1);
  if (!worker?.pid) throw new Error('The tagger did not start.');
  // A hundred full windows, by which V8 has optimised what it is going to.
  await tagger.tag(`${CHAT.join(' ')}\n`.repeat(50));
  const loaded = residentOf(worker.pid);
  worker.ref();
  await once(worker, 'exit');
  gc?.();
  await setTimeout(500);
  const { heapUsed, external } = process.memoryUsage();
  const idle = { ...residentOf(process.pid), heap: heapUsed, buffers: external };
  await sunwell.dispose();
  return { inUse, worker: loaded, idle };
}

void main().then((footprint) => console.log(JSON.stringify(footprint)));
