import type { Comparison, Tagging, TagOptions } from './port';

/** The worker's one argument, as JSON. */
export interface WorkerOptions {
  /** Holds what training/export.py writes. */
  weightsFolder: string;
}

export type RuntimeName = 'native' | 'webassembly';

export type Request =
  | { kind: 'load' }
  | ({ kind: 'tag'; text: string } & TagOptions)
  | { kind: 'compare'; earlier: readonly string[]; later: string };

export interface Results {
  load: RuntimeName;
  tag: Tagging;
  compare: Comparison[];
}
export type Result = Results[Request['kind']];

export interface Call {
  id: number;
  request: Request;
}

/** A failure is not that of one call: it ends the worker, whose runtime cannot be trusted after one. */
export type Reply = { id: number; result: Result } | { failure: string };
