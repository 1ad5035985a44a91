import { Readable } from 'node:stream';
import { writeFile, type WriteOptions } from 'atomically';

/** Atomic. As a stream, since the library otherwise takes a short write for a whole one, and a full disk cuts the file off. */
export function writeWhole(path: string, content: string | Buffer, options: WriteOptions = {}): Promise<void> {
  return writeFile(path, Readable.from(content), options);
}
