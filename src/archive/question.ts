import type { WordSigns } from './word-signs';

export interface Question {
  text: string;
  /** Without it, keywords decide alone. `baseline` is how alike the model finds unrelated texts. */
  embedding?: { model: string; vector: Float32Array; baseline: number };
  /** With it, a related word counts for a part of the one that was asked for. */
  wordSigns?: WordSigns;
}
