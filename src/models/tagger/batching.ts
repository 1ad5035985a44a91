import { setImmediate } from 'node:timers/promises';
import type { Input } from './input';

/** A larger batch is no quicker, and a reply may have to wait for the one that is running. */
const BATCH_TOKENS = 192;
/** Padding costs as much as a token, so an input joins only those that are little longer. */
const LEAST_FILL = 0.8;

interface Job<Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

/**
 * Runs waiting inputs of like length together, one batch at a time. The newest goes first, so that a message which is
 * being answered does not stand behind a long text or an import.
 */
export function inBatches<Output>(
  runBatch: (inputs: Input[]) => Promise<(row: number) => Output>,
): (input: Input) => Promise<Output> {
  const waiting: Job<Output>[] = [];
  let isRunning = false;

  async function drain(): Promise<void> {
    isRunning = true;
    while (waiting.length > 0) {
      // Lets in the requests that have arrived meanwhile.
      await setImmediate();
      const jobs = takeBatch(waiting);
      await runBatch(jobs.map(({ input }) => input)).then(
        (outputOf) => jobs.forEach((job, row) => job.resolve(outputOf(row))),
        (error: unknown) => jobs.forEach((job) => job.reject(error)),
      );
    }
    isRunning = false;
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject });
      if (!isRunning) void drain();
    });
}

function takeBatch<J extends { input: Input }>(waiting: J[]): J[] {
  const batch = waiting.splice(-1);
  let longest = batch[0]?.input.tokens.length ?? 0;
  let shortest = longest;
  for (let index = waiting.length - 1; index >= 0 && (batch.length + 1) * longest <= BATCH_TOKENS; index--) {
    const length = waiting[index]?.input.tokens.length ?? 0;
    const [least, most] = [Math.min(shortest, length), Math.max(longest, length)];
    if (least < LEAST_FILL * most || (batch.length + 1) * most > BATCH_TOKENS) continue;
    batch.push(...waiting.splice(index, 1));
    [shortest, longest] = [least, most];
  }
  return batch;
}
