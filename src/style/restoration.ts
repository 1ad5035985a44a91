import { oldestFirst } from '../base/time';
import { type Scope, SCOPES } from '../base/vocabulary';
import { baseOf } from './guide';
import type { IdentityData } from './identity-store';
import { type Observation, slotOf, styleKey } from './observation';
import { isSameIdentity, snapshot } from './snapshot';
import { seenFrom } from './style';
import type { Version, VersionTrait } from './versions';

export interface PlacedVersion {
  /** "3" for the global identity, "p3" for the project's. */
  id: string;
  scope: Scope;
  version: Version;
  previous?: Version;
  isCurrent: boolean;
}

/** Newest first. */
export function placedVersions(data: IdentityData, now: Date): PlacedVersion[] {
  return SCOPES.flatMap((scope) =>
    data.histories[scope].versions.map((version, index, versions) => ({
      id: `${scope === 'workspace' ? 'p' : ''}${version.number}`,
      scope,
      version,
      previous: versions[index - 1],
      // A wish holds before any digest, and the last version is then one to go back to.
      isCurrent: index === versions.length - 1 && isSameIdentity(version, snapshot(seenFrom(scope, data), now)),
    })),
  )
    .sort((a, b) => oldestFirst(a.version, b.version))
    .reverse();
}

interface Restoration {
  /** The traits that come back, with the wish's own words and place where they are still known. */
  missing: (VersionTrait & Pick<Observation, 'quote' | 'scope'>)[];
  /** The evidence that gives way. */
  outdated: Observation[];
  /** Set if the user's own guide changes. Empty hands the wording back to Sunwell. */
  guide?: string;
}

/** What restoring a version would do. A project's version holds global traits too, so it can change both scopes. */
export function restorationOf({ scope, version }: PlacedVersion, identity: IdentityData, now: Date): Restoration {
  const data = seenFrom(scope, identity);
  const isIn = (traits: readonly VersionTrait[]) => (trait: VersionTrait) =>
    traits.some((other) => other.mode === trait.mode && styleKey(other) === styleKey(trait));
  const current = snapshot(data, now).traits;
  const missing = version.traits.filter((trait) => !isIn(current)(trait));
  const changed = new Set([...missing, ...current.filter((trait) => !isIn(version.traits)(trait))].map(slotOf));
  const rivals = data.observations.filter((observation) => changed.has(slotOf(observation)));
  const guide = version.author === 'user' ? baseOf(version.guide, version.traits) : '';
  return {
    missing: missing.map((trait) => {
      const original = rivals.findLast(isIn([trait]));
      return { ...trait, quote: original?.quote ?? '', scope: original?.scope ?? scope };
    }),
    outdated: rivals.filter(({ retiredBy }) => !retiredBy),
    guide: guide === (data.own.identity?.prompt ?? '') ? undefined : guide,
  };
}
