import type { BuiltInMode, Mood, Scope, Topic } from '../../base/vocabulary';
import type { Comparison, SpanLabel } from './port';

interface HeadClasses {
  label: 'none' | SpanLabel;
  position: 'inside' | 'start';
  scope: Scope;
  topic: Topic;
  binding: BuiltInMode;
  mode: BuiltInMode;
  mood: Mood;
  verdict: keyof Comparison;
}

export type Head = keyof HeadClasses;
export type ClassOf<H extends Head> = HeadClasses[H];
/** `classes.json`, which training writes beside the weights: what each output of each head stands for. */
export type Classes = { [H in Head]: ClassOf<H>[] };

/** Probabilities that sum to 1. A class that is absent has none. */
export type Distribution<Value> = ReadonlyMap<Value, number>;
