import { type ChildProcess, fork } from 'node:child_process';
import type { Call, Reply, Request, Result, Results, WorkerOptions } from './messages';
import type { Comparison, Tagger, Tagging, TagOptions } from './port';

export interface TaggerOptions extends WorkerOptions {
  /** The bundle of `worker.ts`, with the runtimes in `onnx/` beside it. */
  workerPath: string;
  /** How long the model stays in memory after its last answer. */
  idleMs?: number;
}

const DEFAULT_IDLE_MS = 10 * 60_000;

/**
 * Runs the tagger in a worker that starts on demand, and again after it has gone idle or crashed. It is a process,
 * since the allocator keeps much of what a thread has used.
 */
export function createTagger(options: TaggerOptions): Tagger {
  return new WorkerTagger(options);
}

interface PendingCall {
  resolve(result: Result): void;
  reject(error: Error): void;
}

class WorkerTagger implements Tagger {
  isLoaded = false;
  private isDisposed = false;
  private worker: ChildProcess | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private nextId = 0;
  private readonly pending = new Map<number, PendingCall>();

  constructor(private readonly options: TaggerOptions) {}

  async load(): Promise<boolean> {
    await this.call({ kind: 'load' });
    return true;
  }

  tag(text: string, { context, maxTokens, withWords }: TagOptions = {}): Promise<Tagging> {
    return this.call({ kind: 'tag', text, context, maxTokens, withWords });
  }

  async compare(earlier: readonly string[], later: string): Promise<Comparison[]> {
    return earlier.length === 0 ? [] : this.call({ kind: 'compare', earlier, later });
  }

  dispose(): Promise<void> {
    this.isDisposed = true;
    this.stop(new Error('The tagger has been shut down.'));
    return Promise.resolve();
  }

  private async call<R extends Request>(request: R): Promise<Results[R['kind']]> {
    if (this.isDisposed) throw new Error('The tagger has been shut down.');
    clearTimeout(this.idleTimer);
    const id = this.nextId++;
    this.worker ??= this.start();
    this.worker.ref();
    this.worker.send({ id, request } satisfies Call);
    const result = await new Promise<Result>((resolve, reject) => this.pending.set(id, { resolve, reject }));
    return result as Results[R['kind']];
  }

  private start(): ChildProcess {
    const { workerPath, weightsFolder } = this.options;
    const worker = fork(workerPath, [JSON.stringify({ weightsFolder } satisfies WorkerOptions)], {
      // Not the host's own flags, such as a debugger's port.
      execArgv: [],
      // In desktop VS Code the executable is Electron's.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // Leaves it to `ref` and `unref` whether the worker holds this process open.
    worker.channel?.unref();
    // A worker that was stopped may still report, after its successor has started.
    const fail = (cause: string): void => {
      if (this.worker === worker) this.stop(new Error(`The tagger failed: ${cause}`));
    };
    worker.on('error', ({ message }) => fail(message));
    worker.on('exit', (code, signal) => fail(`its worker exited with ${signal ?? `code ${code}`}.`));
    worker.on('message', (reply: Reply) => {
      if ('failure' in reply) fail(reply.failure);
      else if (this.worker === worker) this.receive(reply.id, reply.result);
    });
    return worker;
  }

  private receive(id: number, result: Result): void {
    this.isLoaded = true;
    this.pending.get(id)?.resolve(result);
    this.pending.delete(id);
    if (this.pending.size > 0) return;
    this.worker?.unref();
    this.idleTimer = setTimeout(() => this.stop(), this.options.idleMs ?? DEFAULT_IDLE_MS).unref();
  }

  /** Rejects the pending calls with `reason`. An idle worker has none. */
  private stop(reason?: Error): void {
    this.worker?.kill();
    this.worker = undefined;
    this.isLoaded = false;
    clearTimeout(this.idleTimer);
    if (reason) for (const call of this.pending.values()) call.reject(reason);
    this.pending.clear();
  }
}
