import { ENCODER_WEIGHTS } from './encoder';
import type { TensorFile } from './tensor-file';

/** Half of the encoder's bytes, of which a text needs a few dozen rows. */
const WORD_TABLE = 'embeddings.word_embeddings.weight';
const LARGEST_WEIGHT = 384 * 1536;

/**
 * The encoder's file as the graph of training/export.py expects it: in the place of each linear layer's weight is that
 * weight transposed, plus its adapter. The word table is left out, and pages that nothing touches take no memory.
 */
export function mergeWeights(encoder: TensorFile, adapters: TensorFile): Uint8Array {
  const file = new Uint8Array(ENCODER_WEIGHTS.bytes);
  const scratch = new Float32Array(LARGEST_WEIGHT);
  for (const [name, { shape, start, end }] of encoder.tensors) {
    const tensor = new Float32Array(file.buffer, start, (end - start) / 4);
    const layer = name.replace(/\.weight$/, '');
    if (adapters.tensors.has(`${layer}.up`)) {
      const [outputs = 0, inputs = 0] = shape;
      transpose(encoder.read(scratch.subarray(0, tensor.length), start), tensor, outputs, inputs);
      addProduct(tensor, readHalves(adapters, `${layer}.down`), readHalves(adapters, `${layer}.up`), inputs, outputs);
    } else if (name !== WORD_TABLE) {
      encoder.read(tensor, start);
    }
  }
  return file;
}

/** The rows of the word table for these tokens, one after another. */
export function wordEmbeddings(encoder: TensorFile, tokens: readonly number[]): Float32Array {
  const { shape, start } = encoder.placeOf(WORD_TABLE);
  const [, width = 0] = shape;
  const rows = new Float32Array(tokens.length * width);
  for (const [index, token] of tokens.entries()) {
    const row = rows.subarray(index * width, (index + 1) * width);
    encoder.read(row, start + token * row.byteLength);
  }
  return rows;
}

function transpose(from: Float32Array, to: Float32Array, rows: number, columns: number): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      to[column * rows + row] = from[row * columns + column] as number;
    }
  }
}

/** `sum += left × right`. Most of loading is spent here, so it takes four ranks at a time. */
function addProduct(sum: Float32Array, left: Float32Array, right: Float32Array, rows: number, columns: number): void {
  const ranks = left.length / rows;
  for (let row = 0; row < rows; row++) {
    for (let rank = 0; rank < ranks; rank += 4) {
      const a = left[row * ranks + rank] as number;
      const b = left[row * ranks + rank + 1] as number;
      const c = left[row * ranks + rank + 2] as number;
      const d = left[row * ranks + rank + 3] as number;
      for (let to = row * columns, from = rank * columns; to < (row + 1) * columns; to++, from++) {
        sum[to] =
          (sum[to] as number) +
          (a * (right[from] as number) + b * (right[from + columns] as number)) +
          (c * (right[from + 2 * columns] as number) + d * (right[from + 3 * columns] as number));
      }
    }
  }
}

/** The value of each half-precision bit pattern. Node 20 has no `Float16Array`. */
const HALVES = Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
});

function readHalves(file: TensorFile, name: string): Float32Array {
  const { start, end } = file.placeOf(name);
  const patterns = file.read(new Uint16Array((end - start) / 2), start);
  const values = new Float32Array(patterns.length);
  patterns.forEach((bits, index) => (values[index] = HALVES[bits] as number));
  return values;
}
