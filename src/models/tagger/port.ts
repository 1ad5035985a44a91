import type { BuiltInMode, Mood, Style, Topic } from '../../base/vocabulary';

/** Our own small encoder. It reads English only, and labels other languages at random. */
export interface Tagger {
  /** Whether `tag` would answer without first loading the model. */
  readonly isLoaded: boolean;
  /** Loads the model, and rejects if it cannot. Without a tagger, as in a test, it gives false. */
  load(): Promise<boolean>;
  /** Reads text of any length, and loads the model if need be. Calls that overlap are run in batches. */
  tag(text: string, options?: TagOptions): Promise<Tagging>;
  /** How a later statement bears on each of the earlier ones, in their order. */
  compare(earlier: readonly string[], later: string): Promise<Comparison[]>;
  dispose(): Promise<void>;
}

export interface TagOptions {
  /** The assistant's previous reply, of which the last 40 tokens are read. Spans are only ever in the text. */
  context?: string;
  /** Reads no more of the text than this. */
  maxTokens?: number;
  /** Also gives `words`, for a caller that weighs what is too faint to be a span. */
  withWords?: boolean;
}

export interface Tagging {
  spans: TaggedSpan[];
  mode: Guess<BuiltInMode>;
  mood: Guess<Mood>;
  words?: WeighedWord[];
}

export interface WeighedWord {
  start: number;
  end: number;
  /** The probability that it is in a rule, a wish or a `maybe`: in anything that says how to work. */
  instructs: number;
}

export interface Guess<Value> {
  value: Value;
  probability: number;
}

/** training/labels.md defines them. */
export type SpanLabel = 'fact' | Style | 'language' | 'wish' | 'retract' | 'goal' | 'accept' | 'maybe' | 'secret';

export interface TaggedSpan {
  /** UTF-16 offsets into the text, on word boundaries. */
  start: number;
  end: number;
  label: SpanLabel;
  /** The mean probability of the label over the span's words. */
  probability: number;
  /** For a fact: the probability that it holds wherever the user works, not just in this project. */
  personal: number;
  /** For a fact. */
  topic: Guess<Topic>;
  /** For a wish: the mode that it is bound to, `general` for none. */
  boundTo: Guess<BuiltInMode>;
}

/** Probabilities that sum to 1. */
export interface Comparison {
  same: number;
  replaces: number;
  apart: number;
}
