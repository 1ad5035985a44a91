export interface BenchOptions {
  host?: string;
  model: string;
  extractionModel?: string;
  facts?: number;
  /** The folder of another commit, built, to compare with. */
  against?: string;
  /** Writes to standard error, with `--verbose`. */
  detail(line: object): void;
}
