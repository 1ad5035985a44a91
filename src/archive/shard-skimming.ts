import { fstatSync, openSync, readSync } from 'node:fs';
import { decodeStart, LEAD_BYTES, layoutOf, type Shard } from './shard';

/**
 * For a process that makes one search and ends. Four fifths of a file are vectors, of which a search needs few, so each
 * is read when it is asked for. The file stays open for that, and so stays the same. Its checksum goes unchecked: damage
 * can only spoil the order, since a passage is read from its log.
 */
export function skimShard(path: string): Shard | undefined {
  try {
    const file = openSync(path, 'r');
    const { size } = fstatSync(file);
    const read = <Bytes extends Int8Array | Buffer>(into: Bytes, position: number): Bytes => (
      readSync(file, into, 0, into.length, position),
      into
    );
    const startOf = (bytes: number): Buffer => read(Buffer.allocUnsafeSlow(Math.min(bytes, size)), 0);
    const layout = layoutOf(startOf(LEAD_BYTES + startOf(LEAD_BYTES).readUInt32LE(4)));
    if (!layout || layout.end !== size) return undefined;
    const { dimensions } = layout.header;
    const valuesAt = (at: number): Int8Array => read(new Int8Array(dimensions), layout.valuesStart + at * dimensions);
    return decodeStart(layout, startOf(layout.valuesStart), valuesAt);
  } catch {
    return undefined;
  }
}
