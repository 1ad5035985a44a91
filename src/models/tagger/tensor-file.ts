import { openSync, readSync } from 'node:fs';

/** A tensor's place in its file, in bytes. */
export interface TensorPlace {
  shape: number[];
  start: number;
  end: number;
}

type Header = Record<string, { shape?: number[]; data_offsets?: [number, number] }>;

/**
 * A safetensors file: the length of its header, a JSON header, then the tensors' bytes. It is read piece by piece, and
 * stays open for the life of the process.
 */
export class TensorFile {
  readonly tensors = new Map<string, TensorPlace>();
  private readonly descriptor: number;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, 'r');
    const header = Buffer.alloc(this.read(Buffer.alloc(8), 0).readUInt32LE());
    const entries = Object.entries(JSON.parse(this.read(header, 8).toString()) as Header);
    const base = 8 + header.length;
    for (const [name, { shape, data_offsets: offsets }] of entries) {
      if (shape && offsets) this.tensors.set(name, { shape, start: base + offsets[0], end: base + offsets[1] });
    }
  }

  placeOf(name: string): TensorPlace {
    const place = this.tensors.get(name);
    if (!place) throw new Error(`${this.path} has no tensor ${name}.`);
    return place;
  }

  /** Fills `target` with the bytes from `position` on. */
  read<Target extends NodeJS.ArrayBufferView>(target: Target, position: number): Target {
    const bytes = readSync(this.descriptor, target, 0, target.byteLength, position);
    if (bytes < target.byteLength) throw new Error(`${this.path} ends too soon.`);
    return target;
  }
}
