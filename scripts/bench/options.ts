export interface BenchOptions {
  host?: string;
  model: string;
  extractionModel?: string;
  facts?: number;
  /** Writes to standard error, with `--verbose`. */
  detail(line: object): void;
}
