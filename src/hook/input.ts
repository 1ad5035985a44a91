/** A prompt with whole files in it may be a few megabytes. */
const MOST_BYTES = 16 * 2 ** 20;

/** All of standard input. What is too long is still read to its end, or the agent's write would fail. */
export function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    if (process.stdin.isTTY) throw new Error('An agent runs this, and writes its event to standard input as JSON.');
    const parts: Buffer[] = [];
    let bytes = 0;
    process.stdin
      .on('data', (part: Buffer) => (bytes += part.length) <= MOST_BYTES && parts.push(part))
      .on('error', reject)
      .on('end', () =>
        bytes > MOST_BYTES ? reject(new Error('The event is too long.')) : resolve(Buffer.concat(parts).toString()),
      );
  });
}
