import type { IdentityData } from './identity-store';
import { isEvidence, styleKey } from './observation';
import { profileOf } from './profile';
import { resolveStyle, traitsOfAllModes } from './style';
import type { Version, VersionTrait } from './versions';

/** The identity as it stands, in the form of a version. */
export function snapshot(data: IdentityData, now: Date): Omit<Version, 'number'> {
  const general = resolveStyle(data, 'general', now);
  const traits = traitsOfAllModes(data, now);
  return {
    at: now.toISOString(),
    guide: general.guide.text,
    author: general.author,
    traits: traits.map(({ trait, value, mode }) => ({ trait, value, mode })),
    ...general.profile,
    confidence: general.author === 'user' ? 1 : profileOf(traits).confidence,
    observationCount: data.observations.filter(isEvidence).length,
  };
}

/** Whether two versions say the same. No version at all is the same as an empty one. */
export function isSameIdentity(
  a: Pick<Version, 'guide' | 'traits'> | undefined,
  b: Pick<Version, 'guide' | 'traits'>,
): boolean {
  return (a?.guide ?? '') === b.guide && hasSameTraits(a?.traits ?? [], b.traits);
}

export function hasSameTraits(a: readonly VersionTrait[], b: readonly VersionTrait[]): boolean {
  const key = (traits: readonly VersionTrait[]): string =>
    JSON.stringify(traits.map((trait) => `${trait.mode} ${styleKey(trait)}`).sort());
  return key(a) === key(b);
}
