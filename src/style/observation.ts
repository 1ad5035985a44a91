import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { type Mode, momentFields, type Scope, traitSchema } from '../base/vocabulary';
import type { Scoped } from '../storage/scoped-items';

export const observationSchema = z.object({
  id: z.string(),
  turn: z.string(),
  session: z.string(),
  ...momentFields,
  /** `general` holds in every mode. */
  mode: z.string(),
  trait: traitSchema,
  /** One of the trait's values; for `other`, the wish's text or the name of a mannerism. */
  value: z.string().min(1).max(LIMITS.factCharacters),
  source: z.enum(['stated', 'inferred']),
  /** The weight of this one piece of evidence. A trait's confidence is computed from all of them. */
  confidence: z.number().min(0).max(1),
  quote: z.string(),
  isSuggested: z.boolean().optional(),
  isPinned: z.boolean().optional(),
  /** The turn that took the wish back, or put another free wish in its place. */
  retiredBy: z.string().optional(),
});
export type StoredObservation = z.infer<typeof observationSchema>;
export type Observation = Scoped<StoredObservation>;

export type Preference = Pick<StoredObservation, 'trait' | 'value'>;

export function isEvidence(observation: StoredObservation): boolean {
  return !observation.isSuggested && !observation.retiredBy;
}

/** Observations with the same key compete: only one value of a trait can hold, while free wishes stand side by side. */
export function traitKey({ trait, value }: Preference): string {
  return trait === 'other' ? `other:${value.toLowerCase()}` : trait;
}

export function styleKey({ trait, value }: Preference): string {
  return `${trait}:${value}`;
}

/** A trait in one mode: the place in which a newer wish takes over from an older. */
export function slotOf(preference: Preference & { mode: string }): string {
  return `${preference.mode} ${traitKey(preference)}`;
}

export interface FoundObservation extends Preference {
  quote: string;
  source: 'stated' | 'inferred';
  confidence: number;
  mode: Mode;
  scope: Scope;
  isSure: boolean;
}

export function wishesOfRetiringTurn({ retiredBy }: Observation, all: readonly Observation[]): Observation[] {
  return all.filter(({ turn, source, isSuggested }) => turn === retiredBy && source === 'stated' && !isSuggested);
}
