import type { Comparison, Tagging } from './port';

/** The worker's one argument, as JSON. */
export interface Folders {
  /** Holds what training/export.py writes. */
  weightsFolder: string;
  encoderFolder: string;
}

export type Request =
  | { kind: 'load' }
  | { kind: 'tag'; text: string; maxTokens: number | undefined }
  | { kind: 'compare'; earlier: readonly string[]; later: string };

export interface Results {
  load: true;
  tag: Tagging;
  compare: Comparison[];
}
export type Result = Results[Request['kind']];

export interface Call {
  id: number;
  request: Request;
}

/** A failure is not that of one call: it ends the worker, whose WebAssembly cannot be trusted after one. */
export type Reply = { id: number; result: Result } | { failure: string };
