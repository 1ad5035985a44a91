import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { observationSchema, type Preference, slotOf, styleKey } from './observation';
import { labelOf } from './wording';

export const versionSchema = z.object({
  /** Counts up within a scope. */
  number: z.int(),
  at: z.iso.datetime(),
  guide: z.string().max(LIMITS.guideCharacters),
  /** Who worded the guide. */
  author: z.enum(['user', 'model', 'traits']),
  traits: z.array(observationSchema.pick({ trait: true, value: true, mode: true })),
  tone: z.string(),
  pace: z.string(),
  values: z.array(z.string()),
  confidence: z.number(),
  observationCount: z.int(),
  /** What brought the version about, where its traits do not tell. */
  note: z.string().optional(),
});
export type Version = z.infer<typeof versionSchema>;
export type VersionTrait = Version['traits'][number];

export const historySchema = z.object({
  version: z.literal(1),
  /** Oldest first. */
  versions: z.array(versionSchema),
  /** When the last digest ran and what it saw, whatever came of it. */
  digested: z.object({ at: z.iso.datetime(), observations: z.array(z.string()) }).optional(),
  ratings: z.array(z.object({ at: z.iso.datetime(), rating: z.int().min(1).max(5) })),
});
export type History = z.infer<typeof historySchema>;

export function withVersion(history: History, version: Omit<Version, 'number'>): History {
  const number = (history.versions.at(-1)?.number ?? 0) + 1;
  return { ...history, versions: [...history.versions, { ...version, number }].slice(-LIMITS.identityVersions) };
}

export function describeTrait(trait: VersionTrait): string {
  return trait.mode === 'general' ? labelOf(trait) : `${labelOf(trait)} (${trait.mode})`;
}

/** "Detailed → Brief; added: No emoji". Derived, so that a forgotten wish leaves no trace in it. */
export function describeDelta(before: Version | undefined, after: Version): string {
  const earlier = new Map(before?.traits.map((trait) => [slotOf(trait), trait]));
  const isSame = (a: Preference, b: Preference): boolean => styleKey(a) === styleKey(b);
  const changes = after.traits.flatMap((trait) => {
    const was = earlier.get(slotOf(trait));
    earlier.delete(slotOf(trait));
    if (!was) return [`Added: ${describeTrait(trait)}`];
    return isSame(was, trait) ? [] : [`${labelOf(was)} → ${describeTrait(trait)}`];
  });
  const removals = [...earlier.values()].map((trait) => `Removed: ${describeTrait(trait)}`);
  return [...(after.note ? [after.note] : []), ...changes, ...removals].join('; ') || 'Reworded';
}
