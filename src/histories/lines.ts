import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { strictDecoder } from '../base/decoding';
import { readText } from '../storage/files';
import { isObject } from './format';

/** Parsing a line takes about four times its size in memory. */
export const MOST_LINE_BYTES = 32 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;
const CHECKED_BYTES = 256;
const NEWLINE = 0x0a;

export interface Line {
  /** Valid only during the call. Of a line that is too long, its start. */
  bytes: Buffer;
  start: number;
  end: number;
  isTooLong?: boolean;
  /** No line break follows, so it may still be being written. */
  isOpen?: boolean;
}

/** One for all files: the memory of a buffer for each would pile up until a full collection. */
let spare: Buffer | undefined;

/**
 * Visits the lines from a byte on, until `visit` gives false. A `.json` file is one line. The reads are synchronous,
 * since a promise for each of thousands of small files would cost more than the reading.
 */
export async function forEachLine(
  path: string,
  from: number,
  signal: AbortSignal,
  visit: (line: Line) => boolean,
): Promise<void> {
  if (isReadWhole(path)) return forEachDecoded(path, visit);
  const file = openSync(path, 'r');
  const chunk = spare ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spare = undefined;
  try {
    // A line that runs over the end of a chunk is read again once its length is known.
    const lineAt = (start: number, end: number): Line => {
      const isTooLong = end - start > MOST_LINE_BYTES;
      return { bytes: bytesAt(file, start, isTooLong ? CHUNK_BYTES : end - start), start, end, isTooLong };
    };
    let start = from;
    for (let position = from; ;) {
      await setImmediate();
      signal.throwIfAborted();
      const read = chunk.subarray(0, readSync(file, chunk, 0, CHUNK_BYTES, position));
      for (let at = read.indexOf(NEWLINE); at >= 0; at = read.indexOf(NEWLINE, at + 1)) {
        const end = position + at + 1;
        if (!visit(start < position ? lineAt(start, end) : { bytes: read.subarray(start - position, at), start, end }))
          return;
        start = end;
      }
      position += read.length;
      if (read.length === CHUNK_BYTES) continue;
      if (start < position) visit({ ...lineAt(start, position), isOpen: true });
      return;
    }
  } finally {
    spare = chunk;
    closeSync(file);
  }
}

/** Such a file has no place to go on from: it is written anew each time, or was saved as UTF-16. */
export function isReadWhole(path: string): boolean {
  return isOneObject(path) || strictDecoder(readPart(path, 0, 2)).encoding !== 'utf-8';
}

function isOneObject(path: string): boolean {
  return /\.json$/i.test(path);
}

async function forEachDecoded(path: string, visit: (line: Line) => boolean): Promise<void> {
  const text = (await readText(path, MOST_LINE_BYTES)) ?? '';
  for (const line of isOneObject(path) ? [text] : text.split('\n'))
    if (!visit({ bytes: Buffer.from(line), start: 0, end: 0 })) return;
}

/** Nothing for a line that is no JSON object. */
export function parseLine(bytes: Buffer): Record<string, unknown> | undefined {
  try {
    // Trimming drops a byte order mark, and a crash can leave zeros ahead of the next record.
    const value: unknown = isUtf8(bytes) && JSON.parse(bytes.toString().replace(/^\0+/, '').trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function readPart(path: string, start: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    return bytesAt(file, start, Math.max(0, Math.min(length, fstatSync(file).size - start)));
  } finally {
    closeSync(file);
  }
}

/** Of the first and the last bytes before an offset. It differs once the file has been cut or written anew. */
export function checksumBefore(path: string, offset: number): number {
  const length = Math.min(offset, CHECKED_BYTES);
  return crc32(Buffer.concat([readPart(path, 0, length), readPart(path, offset - length, length)]));
}

function bytesAt(file: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, start));
}
