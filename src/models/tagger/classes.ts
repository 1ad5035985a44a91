import { z } from 'zod';
import { BUILT_IN_MODES, MOODS, scopeSchema, type Style, topicSchema, TRAIT_VALUES } from '../../base/vocabulary';

const STYLES = Object.entries(TRAIT_VALUES).flatMap(([trait, values]) =>
  values.map((value) => `${trait}:${value}` as Style),
);

/** `classes.json`, which training writes beside the weights: what each output of each head stands for. */
export const classesSchema = z.object({
  label: z.array(z.enum(['none', 'fact', ...STYLES, 'language', 'wish', 'retract', 'goal'])),
  position: z.array(z.enum(['inside', 'start'])),
  scope: z.array(scopeSchema),
  topic: z.array(topicSchema),
  binding: z.array(z.enum(BUILT_IN_MODES)),
  mode: z.array(z.enum(BUILT_IN_MODES)),
  mood: z.array(z.enum(MOODS)),
  verdict: z.array(z.enum(['apart', 'same', 'replaces'])),
});

export type Head = keyof z.infer<typeof classesSchema>;
export type ClassOf<H extends Head> = z.infer<typeof classesSchema>[H][number];
export type Classes = { [H in Head]: ClassOf<H>[] };

/** Probabilities that sum to 1. A class that is absent has none. */
export type Distribution<Value> = ReadonlyMap<Value, number>;
