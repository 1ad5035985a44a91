import { createHash } from 'node:crypto';
import type { Approved, Embedder } from '../../../src/models/ports';

/** Vectors of all-minilm's size that mean nothing. They cost as much to keep and to search. */
export const NOISE_EMBEDDER = {
  name: 'all-minilm:latest',
  embed: (texts: readonly string[]) =>
    Promise.resolve(
      texts.map((text) => {
        const noise = [...createHash('shake256', { outputLength: 384 }).update(text).digest()].map(
          (byte) => byte - 128,
        );
        const length = Math.hypot(...noise);
        return noise.map((value) => value / length);
      }),
    ),
} as unknown as Approved<Embedder>;
