import { open } from 'node:fs/promises';
import type { z } from 'zod';
import { messageOf } from '../base/problem';
import { fileProblem, PRIVATE_FILE, readText, stampOf, writeText } from './files';
import { withLock } from './locks';
import { refuseNewerVersion, validate } from './validation';

const VERSION = 1;
const HEADER = `${JSON.stringify({ version: VERSION })}\n`;

/** A JSON Lines file that grows at its end. Its first line holds the format's version. */
export class Journal<T> {
  private cached?: { signature: string; records: readonly T[] };

  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  /** Gives the very same array for as long as the file is unchanged. */
  async read(): Promise<readonly T[]> {
    const stamp = await stampOf(this.path);
    if (!stamp) return [];
    if (stamp.signature === this.cached?.signature) return this.cached.records;
    const [header, ...lines] = ((await readText(this.path)) ?? '').split('\n');
    refuseNewerVersion(this.path, parseLine(header ?? '')[0], VERSION);
    const records = lines.flatMap(parseLine).map((data) => validate(this.path, this.schema, data));
    this.cached = { signature: stamp.signature, records };
    return records;
  }

  append(...records: T[]): Promise<void> {
    return withLock(this.path, async () => {
      const before = await stampOf(this.path);
      if (!before?.bytes) return writeText(this.path, HEADER + print(records));
      try {
        await appendLines(this.path, before.bytes, print(records));
      } catch (error) {
        throw fileProblem(this.path, `it could not be written (${messageOf(error)}).`);
      }
      const after = await stampOf(this.path);
      if (after && this.cached?.signature === before.signature) {
        this.cached = { signature: after.signature, records: [...this.cached.records, ...records] };
      }
    });
  }

  /** Replaces the records, and drops torn lines, in which erased text could otherwise live on. */
  rewrite(change: (records: readonly T[]) => readonly T[]): Promise<void> {
    return withLock(this.path, async () => {
      const before = await readText(this.path);
      if (before === undefined) return;
      const after = HEADER + print(change(await this.read()));
      if (after !== before) await writeText(this.path, after);
    });
  }
}

async function appendLines(path: string, size: number, lines: string): Promise<void> {
  const file = await open(path, 'a+', PRIVATE_FILE);
  try {
    const { buffer } = await file.read(Buffer.alloc(1), 0, 1, size - 1);
    await file.appendFile(buffer.toString() === '\n' ? lines : `\n${lines}`);
  } finally {
    await file.close();
  }
}

function print(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** A line that is not JSON is blank, or was torn by a crash before anyone was told that it was saved. */
function parseLine(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
