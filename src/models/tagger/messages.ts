import type { Comparison, Tagging } from './port';

/** The worker's `workerData`. */
export interface Folders {
  /** Holds `tagger.onnx` and `classes.json`. */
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

/** There is no reply for a failure: it ends the worker, whose WebAssembly cannot be trusted after one. */
export interface Reply {
  id: number;
  result: Result;
}
