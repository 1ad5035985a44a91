import { open } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf } from '../base/problem';
import { fileProblem, PRIVATE_FILE, readText, stampOf, writeText } from './files';
import { withLock } from './locks';
import { refuseNewerVersion, validate } from './validation';

const VERSION = 1;
const headerSchema = z.object({ version: z.literal(VERSION) });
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
    const records = this.parse((await readText(this.path)) ?? '');
    this.cached = { signature: stamp.signature, records };
    return records;
  }

  append(...records: T[]): Promise<void> {
    return withLock(this.path, async () => {
      // Reading first leaves a damaged or newer file untouched.
      const earlier = await this.read();
      const size = (await stampOf(this.path))?.bytes;
      if (!size) return writeText(this.path, HEADER + print(records));
      try {
        await appendLines(this.path, size, print(records));
      } catch (error) {
        throw fileProblem(this.path, `it could not be written (${messageOf(error)}).`);
      }
      const stamp = await stampOf(this.path);
      this.cached = stamp && { signature: stamp.signature, records: [...earlier, ...records] };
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

  private parse(text: string): T[] {
    if (!text) return [];
    const [header, ...rest] = text.split('\n').flatMap((line, index) => parseLine(this.path, line, index + 1));
    refuseNewerVersion(this.path, header, VERSION);
    validate(this.path, headerSchema, header);
    return rest.map((data) => validate(this.path, this.schema, data));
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

/** A crash, before anyone was told that it was saved, leaves the start of a record, or zeros in its place. */
const TORN_OR_BLANK = /^(?:[{\0]|\s*$)/;

function parseLine(path: string, line: string, number: number): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    if (TORN_OR_BLANK.test(line)) return [];
    throw fileProblem(path, `it is damaged (line ${number} is not JSON). Sunwell has left it untouched.`);
  }
}
