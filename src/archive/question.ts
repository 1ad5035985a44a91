export interface Question {
  text: string;
  /** Without it, keywords decide alone. `baseline` is how alike the model finds unrelated texts. */
  embedding?: { model: string; vector: Float32Array; baseline: number };
}
