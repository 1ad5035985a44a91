import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import envPaths from 'env-paths';
import { createTagger } from '../../../src/models/tagger/worker-tagger';
import { ROOT, say } from '../../eval/harness';
import { CHAT, openWindow, refreshSidebar } from './probed-window';

/** In bytes. */
export interface Footprint {
  inUse: Resident;
  worker: Resident;
  /** Once the worker has exited and garbage is collected. */
  idle: Resident & { heap: number; buffers: number };
}

interface Resident {
  resident: number;
  peak: number;
}

/** In place of ten minutes. */
const IDLE_MS = 8000;

async function main(): Promise<Footprint> {
  const workers: ChildProcess[] = [];
  subscribe('child_process', (message) => workers.push((message as { process: ChildProcess }).process));
  const tagger = createTagger({
    workerPath: join(ROOT, 'dist', 'tagger-worker.js'),
    weightsFolder: join(ROOT, 'assets', 'tagger'),
    encoderFolder: join(process.env.SUNWELL_CACHE || envPaths('sunwell', { suffix: '' }).cache, 'encoder'),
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
  if (!worker?.pid) throw new Error('The benchmark needs the encoder. Run "sunwell setup".');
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

/** Only Linux tells another process's peak. */
function residentOf(pid: number): Resident {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const bytesOf = (field: string): number => 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]);
  return { resident: bytesOf('VmRSS'), peak: bytesOf('VmHWM') };
}

void main().then((footprint) => console.log(JSON.stringify(footprint)));
