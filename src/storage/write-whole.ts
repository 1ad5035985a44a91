import { Readable } from 'node:stream';
import { writeFile, type WriteOptions } from 'atomically';
import { PRIVATE_FILE } from './private';

/** Atomic. As a stream, since the library otherwise takes a short write for a whole one, and a full disk cuts the file off. */
export function writeWhole(path: string, content: string | Buffer, options: WriteOptions = {}): Promise<void> {
  return writeFile(path, Readable.from(content), options);
}

/** Also in place of a file that others could read. */
export function writePrivately(path: string, content: string): Promise<void> {
  return writeWhole(path, content, { mode: PRIVATE_FILE });
}
