/** A failure whose message tells the reader what to do, so that a stack would only be noise. */
export class SetupError extends Error {}

export function announce(text) {
  console.log(`\n▸ ${text}`);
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
