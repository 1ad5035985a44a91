import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Call, Reply, Request, Result } from '../../src/models/tagger/messages';
import { ROOT } from '../eval/harness';
import { residentOf } from './footprint/resident';
import type { BenchOptions } from './options';

const ROUNDS = 5;
const MESSAGES = 40;
/** A validation source, so that no build has seen these. */
const SAMPLE = join(ROOT, 'training', 'data', 'real', 'r4.txt');

type Figures = Record<string, number>;
type Workload = { items: number; run(worker: Worker): Promise<unknown> };

/**
 * The time and memory of the tagger's worker, and with `--against` as ratios to another build's. The two take turns, and
 * times are the worker's processor time, so that other work on the machine counts for little. Linux only.
 */
export async function benchTagger({ against }: BenchOptions): Promise<object> {
  const workers: Worker[] = [];
  try {
    for (const build of against ? [ROOT, resolve(against)] : [ROOT]) workers.push(await Worker.start(build));
    for (const [name, workload] of Object.entries(workloads())) {
      for (let round = 0; round < ROUNDS; round++) for (const worker of workers) await worker.time(name, workload);
    }
    const [ours = {}, theirs] = workers.map((worker) => worker.figures());
    const gain = theirs && Object.fromEntries(Object.entries(theirs).map(([key, n]) => [key, n / (ours[key] ?? NaN)]));
    return { runtime: workers[0]?.runtime, ...rounded(ours), against: rounded(theirs), timesLess: rounded(gain) };
  } finally {
    for (const worker of workers) worker.stop();
  }
}

function workloads(): Record<string, Workload> {
  const messages = readFileSync(SAMPLE, 'utf8')
    .split('\n', MESSAGES)
    .map((line) => {
      const [text = '', context] = line.replaceAll('\\n', '\n').split(' ⟫ ').reverse();
      return { kind: 'tag', text: text.replace(/^(?:%\w+ )+|⟦[^|]+\||⟧/g, ''), context } as const;
    });
  const alone = messages.map(({ kind, text }) => ({ kind, text }));
  const task = 'the build fails on the second step, so fix the import and try again. ';
  const earlier = Array.from({ length: 20 }, (_, index) => `The service number ${index} listens on port 70${index}`);
  return {
    tokens48Ms: inTurn(Array.from({ length: 20 }, () => ({ kind: 'tag', text: task.repeat(4), maxTokens: 48 }))),
    messageMs: inTurn(alone),
    // A build that reads no context ignores it.
    messageWithContextMs: inTurn(messages),
    messageInBatchMs: { items: MESSAGES, run: (worker) => Promise.all(alone.map((request) => worker.call(request))) },
    pairMs: { ...inTurn([{ kind: 'compare', earlier, later: 'we moved the gateway to 7100' }]), items: earlier.length },
  };
}

function inTurn(requests: Request[]): Workload {
  return {
    items: requests.length,
    async run(worker) {
      for (const request of requests) await worker.call(request);
    },
  };
}

function rounded(figures?: Figures): Figures | undefined {
  return figures && Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, +value.toPrecision(3)]));
}

/** Talks to a build's worker directly, since its messages are all that builds have in common. */
class Worker {
  runtime: Result | undefined;
  private readonly times = new Map<string, number[]>();
  private readonly pending = new Map<number, (result: Result) => void>();
  private readonly ended: Promise<never>;
  private nextId = 0;

  static async start(build: string): Promise<Worker> {
    // Version 0.1.0 needs its encoder, which it downloads to this folder.
    const encoderFolder = join(process.env.SUNWELL_CACHE || envPaths('sunwell', { suffix: '' }).cache, 'encoder');
    const options = JSON.stringify({ weightsFolder: join(build, 'assets', 'tagger'), encoderFolder });
    const worker = new Worker(fork(join(build, 'dist', 'tagger-worker.js'), [options], { execArgv: [] }));
    worker.runtime = await worker.call({ kind: 'load' });
    worker.times.set('loadMs', [worker.processorMs()]);
    return worker;
  }

  private constructor(private readonly child: ChildProcess) {
    child.on('message', (reply: Reply) => {
      if ('result' in reply) return this.pending.get(reply.id)?.(reply.result);
      console.error(reply.failure);
      this.stop();
    });
    this.ended = once(child, 'exit').then(() => Promise.reject(new Error(`${child.spawnargs[1]} has failed.`)));
  }

  call(request: Request): Promise<Result> {
    const id = this.nextId++;
    this.child.send({ id, request } satisfies Call);
    return Promise.race([this.ended, new Promise<Result>((answer) => this.pending.set(id, answer))]);
  }

  async time(name: string, workload: Workload): Promise<void> {
    const before = this.processorMs();
    await workload.run(this);
    this.times.set(name, [...(this.times.get(name) ?? []), (this.processorMs() - before) / workload.items]);
  }

  figures(): Figures {
    const { resident, peak } = residentOf(this.child.pid ?? 0);
    const medians = [...this.times].map(([name, all]) => [name, all.sort((a, b) => a - b)[all.length >> 1]]);
    return { ...(Object.fromEntries(medians) as Figures), residentMb: resident / 1e6, peakMb: peak / 1e6 };
  }

  stop(): void {
    this.child.kill();
  }

  private processorMs(): number {
    const tasks = `/proc/${this.child.pid}/task`;
    const nanoseconds = readdirSync(tasks).map((id) => parseInt(readFileSync(join(tasks, id, 'schedstat'), 'utf8')));
    return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
  }
}
