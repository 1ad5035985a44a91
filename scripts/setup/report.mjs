import { AsyncLocalStorage } from 'node:async_hooks';

const heldOutput = new AsyncLocalStorage();

/** A failure whose message tells the reader what to do, so that a stack would only be noise. */
export class SetupError extends Error {}

export function announce(text) {
  print(`\n▸ ${text}\n`);
}

export function print(output) {
  if (isOutputHeld()) heldOutput.getStore().push(Buffer.from(output));
  else process.stdout.write(output);
}

export function isOutputHeld() {
  return heldOutput.getStore() !== undefined;
}

/** Runs a task beside others: what it and its programs print is shown in one piece when it ends. */
export async function holdingOutput(task) {
  const pieces = [];
  try {
    return await heldOutput.run(pieces, task);
  } finally {
    print(Buffer.concat(pieces));
  }
}

/** Shows a task's output as it comes, even if the caller's is held. */
export function showingOutput(task) {
  return heldOutput.run(undefined, task);
}

/** Returns a function that shows `label` with a byte count: in place on a terminal, by quarters in a log. */
export function progress(label) {
  const step = process.stdout.isTTY ? 1 : 25;
  let shown = -1;
  return (completed, total) => {
    const percent = Math.floor((completed / total) * (100 / step)) * step;
    if (!(percent > shown)) return;
    shown = percent;
    const line = `  ${label}: ${percent}% of ${Math.ceil(total / 1e6)} MB`;
    process.stdout.write(process.stdout.isTTY && percent < 100 ? `${line}\r` : `${line}\n`);
  };
}

export function explain(error) {
  const expected = error instanceof SetupError || String(error.code).startsWith('ERR_PARSE_ARGS');
  return expected ? error.message : (error.stack ?? String(error));
}

/** Runs a script's body, and turns a failure into a message and an exit code. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(`\n${explain(error)}`);
    process.exit(1);
  }
}
