import { derivedId } from '../base/ids';
import type { IdentityData } from './identity-store';
import { defineModes } from './modes';
import { isEvidence, styleKey } from './observation';
import { resolveStyle } from './style';
import type { Version, VersionTrait } from './versions';

/** The identity as it stands, in the form of a version. */
export function snapshot(data: IdentityData, now: Date): Omit<Version, 'number'> {
  const general = resolveStyle(data, 'general', now);
  const bound = defineModes([data.own])
    .filter(({ name }) => name !== 'general')
    .flatMap(({ name }) => resolveStyle(data, name, now).traits.filter(({ mode }) => mode === name));
  const traits = [...general.traits, ...bound];
  return {
    at: now.toISOString(),
    guide: general.guide.text,
    author: general.author,
    traits: traits.map(({ trait, value, mode }) => ({ trait, value, mode })),
    ...general.profile,
    confidence:
      general.author === 'user'
        ? 1
        : traits.reduce((sum, { confidence }) => sum + confidence, 0) / Math.max(1, traits.length),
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
    derivedId(...traits.map((trait) => `${trait.mode} ${styleKey(trait)}`).sort());
  return key(a) === key(b);
}
